"""The decision record: its model, its files and its life afterwards.

Decision + Details --building--> Record --layout--> Document --rendering--> PDF, HTML
Record + data --> verifying, applying, reviewing

"""
