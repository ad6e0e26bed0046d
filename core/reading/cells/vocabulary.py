"""Words that show what a label or a column name means, all in lower case without accents."""

import re
import unicodedata
from collections.abc import Sequence


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


def words_in(name: str) -> tuple[str, ...]:
    """The words and numbers of "predRisk_30d": pred, risk, 30, d."""
    return tuple(re.findall(r"[^\W\d_]+|\d+", fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", name))))


YES = _words("""
    1 yes y true t ja j wahr waar sand sann sant oui vrai si sim verdadero verdadeiro vero tak
    prawda ano áno pravda igen igaz da adevărat kyllä tosi jah taip jā evet doğru да так истина
    ναι αληθές checked
""")
NO = _words("""
    0 -1 no n false f nein nee nej nei falsch onwaar falsk falskt usann non faux não falso nie
    fałsz ne nepravda nem hamis nu fals ei epätosi hayır yanlış нет не ні ложь όχι ψευδές unchecked
""")
_EVENTS = _words("""
    positive pos + positiv positif positivo positiva positief malignant malign maligne maligno
    bösartig dead died death deceased expired tot verstorben gestorben décédé mort muerto fallecido
    morto deceduto overleden case cases fall cas caso event disease diseased sick ill krank malade
    enfermo cancer tumor tumour abnormal present detected fraud fraudulent spam
""")
_NON_EVENTS = _words("""
    negative neg negativ négatif negativo negativa negatief benign benigne bénin benigno gutartig
    alive living survived survivor lebend lebt überlebt vivant vivo levend control controls
    kontrolle témoin controllo healthy gesund sain sano normal absent undetected legitimate legit
    ham nonevent
""")
CENSORED = _words("censored censor censoring cens cnsr zensiert censuré censurado")
_DECORATION = re.compile(
    r"^(?:'|0(?=[01]$)|\d ?[-=:,.] ?(?=[^\W\d])|(?:tensor\(\[?|\[)(?=[01]))"
    r"|[.']$|(?<=[01])(?:\.0?)?[])]+$"
)
"""What surrounds the answer in 'yes', 01, "1 - Yes", "Yes." and tensor(1)."""
_NEGATION = re.compile(r"(?:no|not|non|without|kein|keine|nicht|pas de|sans|sin|geen)[ _-]?")


def answer(label: str) -> bool | None:
    """Yes or no, if the label is such a word or digit."""
    if re.fullmatch(r"[.,]0+", label):
        # As SPSS shows zero.
        return False
    word = _DECORATION.sub("", fold(label))
    return True if word in YES else False if word in NO else None


def sides(labels: Sequence[str]) -> list[bool] | None:
    """Whether each label means the event, if that is clear for all of them."""
    words = [fold(label) for label in labels]
    if {"0", "-1"} <= set(words):
        return None
    answers = [answer(word) for word in words]
    if None not in answers:
        return [bool(each) for each in answers]
    if len(words) == 2:
        for event, other in (words, words[::-1]):
            negation = _NEGATION.match(other)
            negated = negation is not None and other[negation.end() :] == event
            paired = event in _EVENTS and other in _NON_EVENTS
            if paired or other in CENSORED or (negated and event not in _NON_EVENTS):
                return [word == event for word in words]
    if len(words) == 1 and words[0] in _EVENTS | _NON_EVENTS:
        return [words[0] in _EVENTS]
    return None


OUTCOME = _words("""
    outcome outcomes event label labels target truth actual observed endpoint groundtruth ytrue
    ytest gold ereignis endpunkt zielvariable événement evento desenlace desfecho esito uitkomst
    utfall udfald zdarzenie исход событие
""")
OUTCOME_ALONE = _words("y true obs gt")
FINDING = _words("""
    status class result response diagnosis reference case casecontrol species ergebnis diagnose
    résultat resultado risultato wynik
""")
CONDITION = _words("""
    disease died dead death deceased mortality survived cancer malignant malignancy readmitted
    readmission relapse recurrence complication sepsis stroke infection bleed bleeding default
    fraud churn verstorben tod décès muerte
""")
GOOD_OUTCOME = _words("survived survival alive free healthy benign überlebt")
COMORBIDITY = _words("diabetes diabetic dm hypertension htn copd ckd obesity obese asthma")
HISTORY = _words("history famhistory family prior previous baseline")
BACKGROUND = HISTORY | _words("""
    sex gender male female age smoker smoking marital race ethnicity site centre center hospital
    ward arm treatment treated cohort split fold train training complete consent year month date
    height weight bmi zip geschlecht alter raucher klinik sexe âge sexo edad sesso età geslacht
    leeftijd
""")
TRAITS = _words("""
    sex gender male female age dob birth race ethnicity geschlecht alter sexe âge sexo edad sesso
""")
"""Of what stays the same from one of a person's rows to the next."""
FILLER = _words("is has of at current ever code group cat category status years kg cm")
ABOUT_RISK = _words("lower upper low high lo hi lcl ucl ci se sd std threshold cutoff rank")
PREDICTION = _words("""
    pred preds predicted prediction predictions predict predictor ypred yhat hat fitted flag
    flagged scored vorhersage prédiction predicción
""")
RISK = PREDICTION | _words("""
    risk risks prob probs proba probability probabilities p pr phat yprob score scores yscore logit
    logits logodds model likelihood chance confidence risiko wahrscheinlichkeit risque probabilité
    riesgo probabilidad rischio probabilità risco probabilidade risico kans ryzyko riziko riski
    sannolikhet prawdopodobieństwo kockázat риск вероятность κίνδυνος
""")
RISK_STEMS = ("risk", "risiko", "probab", "pred", "score", "wahrscheinlichkeit")
"""Found inside run-together names too, such as cancerpredmarker or Sterberisiko."""
PERCENT = _words("""
    pct percent percentage perc prozent pourcent pourcentage porcentaje percentuale procent
""")
LOGIT = _words("logit logits logodds")
IDENTIFIER = _words("""
    id ids patientid subjid usubjid pid mrn rownames unnamed nr uuid
""")
IDENTIFIER_ALONE = _words("index idx patient subject record row no number fall participant person")
COUNT = _words("count counts cnt n freq frequency anzahl häufigkeit effectif frecuencia aantal")
COUNTED = _words("of num number total row rows patients people persons obs star")
WEIGHT = _words("weight weights wt w fweight gewicht")
SAMPLING = _words("sample sampling survey case freq frequency")
FOLLOW_UP = _words("""
    time futime followup follow fu survtime survival surv tte os pfs dfs rfs
    nachbeobachtung überlebenszeit suivi seguimiento
""")
TRAINING = _words("train training development dev derivation")
TESTING = _words("test testing validation valid val holdout")
TOTALS = _words("""
    total totals subtotal sum mean average median summe gesamt gesamtergebnis mittelwert totale
    totaal somme moyenne suma promedio итого
""")
KNOWN = YES | NO | _EVENTS | _NON_EVENTS | OUTCOME | FINDING | CONDITION | BACKGROUND | RISK | COUNT
