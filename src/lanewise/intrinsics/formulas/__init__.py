"""The language in which target intrinsics are described.

An intrinsic is described once, by a formula for each lane of its result. Its scalar code and all that it
demands of its arguments follow from those.

    language      formulas, and how they become instructions
    operations    what several families compute, each under one name
    floats        the same for floating point
    polynomials   the same for polynomials over GF(2)
    catalog       names, signatures and formulas, and the rows made from them
    demand        what formulas tell without being computed
"""
