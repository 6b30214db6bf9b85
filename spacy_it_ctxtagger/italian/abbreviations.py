"""Abbreviations, what they stand for, and where they can stand in a sentence.

None is also a common word, which would lose the full stop after it: not `app.`, `ago.`
or `set.`. Initials (`u.s.a.`) and contractions (`amm.ne`) are tokens without being here.
"""


def _table(entries: str) -> dict[str, str]:
    """Read `form=word`, or a form alone where no single word stands for it."""
    return {form: word for form, _, word in (e.partition("=") for e in entries.split())}


# These introduce a name or an example, so they never end a sentence.
LEADING = _table("""
    arch.=architetto avv.=avvocato cav.=cavaliere dott.=dottore dr.=dottore egr.=egregio
    gent.=gentile geom.=geometra ing.=ingegnere magg.=maggiore mons.=monsignore on.=onorevole
    preg.=pregiato prof.=professore proff.=professori rag.=ragioniere rev.=reverendo
    sen.=senatore serg.=sergente sig.=signore sigg.=signori spett.=spettabile ten.=tenente
    mr. mrs. st.

    avv.ssa=avvocatessa avv.ti=avvocati dott.ri=dottori dott.sa=dottoressa
    dott.ssa=dottoressa dott.sse=dottoresse dr.ssa=dottoressa f.lli=fratelli
    prof.ri=professori prof.ssa=professoressa prof.sse=professoresse sig.a=signora
    sig.na=signorina sig.ra=signora sig.re=signore sig.ri=signori sigg.re=signore
    sigg.ri=signori on.le=onorevole on.li=onorevoli spett.le=spettabile spett.li=spettabili
    egr.a=egregia egr.e=egregie egr.i=egregi egr.io=egregio egr.o=egregio
    gent.le=gentile gent.li=gentili gent.ma=gentilissima gent.me=gentilissime
    gent.mi=gentilissimi gent.mo=gentilissimo chiar.ma=chiarissima chiar.mo=chiarissimo
    ecc.ma=eccellentissima ecc.mo=eccellentissimo ill.ma=illustrissima ill.mi=illustrissimi
    ill.mo=illustrissimo preg.ma=pregiatissima preg.mo=pregiatissimo rev.mo=reverendissimo
    f.to=firmato

    c.da=contrada c.so=corso l.go=largo p.le=piazzale p.za=piazza p.zza=piazza v.le=viale
    fraz.=frazione loc.=località

    cfr.=confronta es.=esempio vd.=vedi c.d.=cosiddetto ns.=nostro
    p.es. vs. n.b. p.s.
""")

# These follow what they belong to, so a capital after one starts a sentence.
TRAILING = _table("""
    ecc.=eccetera etc.=eccetera cit.=citato ibid.=ibidem seg.=seguente segg.=seguenti
    sg.=seguente sgg.=seguenti jr.=junior inc. ltd. q.b.

    gg.=giorni min.=minuti sec.=secondi sett.=settimane cad.=cadauno pz.=pezzi
    cp.=compressa cpr.=compresse cps.=capsule gtt.=gocce e.v. i.m.
    ca.=circa escl.=escluso incl.=incluso bil.=bilaterale bilat.=bilaterale dx.=destra
    sx.=sinistra neg.=negativo

    cost.=costituzione c.c. c.p. c.p.c. c.p.p.
    s.m.i. ss.mm. ss.mm.ii. s.a.s. s.n.c. s.p.a. s.r.l. s.r.l.s.
""")

_OTHERS = _table("""
    all.=allegato art.=articolo artt.=articoli att.=attuazione cass.=cassazione
    circ.=circolare civ.=civile co.=comma cod.=codice cons.=consiglio conv.=convertito
    cpv.=capoverso decr.=decreto delib.=delibera dir.=diritto
    disp.=disposizioni doc.=documento docc.=documenti fall.=fallimentare fasc.=fascicolo
    gazz.=gazzetta giur.=giurisprudenza l.=legge lav.=lavoro lett.=lettera lgs.=legislativo
    mod.=modello ord.=ordinanza pen.=penale proc.=procedura prot.=protocollo
    pubbl.=pubblicato racc.=raccomandata reg.=regolamento rep.=repertorio ric.=ricorso
    sent.=sentenza sez.=sezione sezz.=sezioni ss.=seguenti succ.=successivo tit.=titolo
    trib.=tribunale uff.=ufficio un.=unite
    c. d.l. d.lg. d.lgs. d.m. d.p.c.m. d.p.r. g.u. r.d. t.u.

    amb.=ambulatorio compr.=compresse
    flac.=flacone fl.=fiala osp.=ospedale paz.=paziente
    sdr.=sindrome soluz.=soluzione sosp.=sospensione

    amm.=amministrazione ass.=associazione aut.=autorizzazione cell.=cellulare
    comm.=commerciale conf.=confezione coop.=cooperativa corr.=corrente dip.=dipartimento
    distr.=distribuzione fatt.=fattura fisc.=fiscale int.=interno
    max.=massimo naz.=nazionale ogg.=oggetto pres.=presidente prov.=provincia qt.=quantità
    resp.=responsabile rif.=riferimento scad.=scadenza segr.=segreteria soc.=società
    tel.=telefono univ.=università c.f. p.iva

    cap.=capitolo capp.=capitoli ed.=edizione ediz.=edizione fig.=figura figg.=figure
    n.=numero nn.=numeri nr.=numero num.=numero op.=opera p.=pagina pag.=pagina pagg.=pagine
    pg.=pagina pp.=pagine par.=paragrafo tab.=tabella tav.=tavola trad.=traduzione v.=vedi
    vol.=volume voll.=volumi vv.=versi aa.vv. ph.d.
    a.c. c.a. c.m. d.c. p.v. u.s.

    gen.=gennaio genn.=gennaio feb.=febbraio febbr.=febbraio apr.=aprile mag.=maggio
    lug.=luglio ott.=ottobre nov.=novembre dic.=dicembre
    lun.=lunedì mer.=mercoledì merc.=mercoledì giov.=giovedì ven.=venerdì sab.=sabato
    dom.=domenica
""")

# From the lower-case form to the word that it usually stands for, or "".
ABBREVIATIONS = LEADING | TRAILING | _OTHERS
# Written like this, they are acronyms, names or words, and a stop after one is a full stop.
LOOKALIKES = """
    ALL CA CO COOP Coop CP CPR CPS DOC Doc Dom ED FL GTT MAX Max NS ON PG PZ SG TAV Tav UN
"""
