"""Using a record's rule: on new rows, in SQL, in scikit-learn, and as current practice."""
