"""Several narrow lanes in one machine word.

    words        words, what is known of them, and how their instructions are written
    slices       moving bytes between words
    arithmetic   the word-wide form of each lane-wise operation
    masks        compares, selects, and the tests of a mask
    across       operations that change the width of lanes or combine them
    operations   which instructions those stand for
    formulas     the words that each operation gives
    look_ups     the tables of shuffles with a run-time control
    loads        how many lanes may be loaded as one
    liveness     which parts of each vector are used
    costs        what each form of an operation takes
    choice       the form that each operation gets
    table        the rewrite

A word is poison only where all of its lanes may be. Lanes are frozen before they meet in one.
"""
