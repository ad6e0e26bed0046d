"""What someone who reads one page needs: for page one, the terminal and the window's panel.

It is all in whole people, and each figure can be checked by subtraction from the others.
"""
