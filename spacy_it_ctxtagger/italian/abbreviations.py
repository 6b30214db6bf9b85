"""Abbreviations that end in a full stop."""

# None is also a common word, which could end a sentence.
ABBREVIATIONS = """
    art artt att avv arch cap capp cav cfr cit civ cod comm cost dott dr dir
    ecc egr es etc fig figg gen geom gent ing ibid jr lett lgs mons mr mrs
    n nn nr on op pag pagg par pen pp proc prof proff prot rag reg rif sec segg sen
    sett sez sig sigg spett ss st succ tab tel trad vd vol voll vs
"""
