"""Tactics for vectors and matrices of any dimension.

The normal form makes each inner product and trace of a word in the unknown arrays an unknown number. These
modules say what else is true of those numbers, and arithmetic does the rest.

    offers.py        true statements, of which only those that the arithmetic uses enter the proof
    words.py         atoms as words, and what an equation between arrays or an inverse says of them
    completion.py    what several such equations say together, as a Gröbner basis
    norms.py         triangle, Hölder and operator inequalities among the norms that are written
    gram.py          signs of squares, and the Cauchy-Schwarz inequality, for each definite form
    determinants.py  the laws of determinants
    elimination.py   solves the equations among the atoms
    combining.py     the tactic that gathers these in stages
    sequences.py     the Cauchy-Schwarz inequality for finite sums
    first_laws.py    extensionality, invertibility, and the domains of norms
"""
