"""The headings that are known. They only give the first guess, which the cells and then the teacher can overrule."""

import functools
import re
from collections.abc import Sequence

from app.classes.roster import cells
from app.classes.texts import plain

# As `_word` leaves them. Where a file has two for one field, the earlier here wins.
_SPELLINGS = {
    "first": "firstname givenname givennames forename forenames first given fname vorname prenom nombre nombres "
    "voornaam roepnaam nome",
    "last": "lastname familyname surname last lname nachname familienname nomdefamille apellidos apellido achternaam "
    "cognome sobrenome",
    "name": "fullname name displayname student learner pupil participant names nom nomcomplet nombrecompleto naam "
    "volledigenaam vollstandigername",
    "email": "email emailaddress mail emailid emailadresse mailadresse adresseemail adressemail adressedecourriel "
    "courriel correoelectronico direcciondecorreo correo emailadres",
    "number": "studentnumber studentid studentno studentnr studentnum idnumber sisuserid sisid matriculationnumber "
    "matrikelnummer matrikelnr matricule matricula numeroetudiant studentnummer registrationnumber rollnumber rollno "
    "idnummer numerodeid numerodidentification orgdefinedid bannerid emplid uin sid id",
    "username": "username login loginid sisloginid netid userid user benutzername anmeldename identifiant "
    "nomdutilisateur nombredeusuario usuario gebruikersnaam",
    "role": "role roles courserole rol rolle rollen",
}
_FIELDS = {word: (name, rank) for name, words in _SPELLINGS.items() for rank, word in enumerate(words.split())}
_QUALIFIER = re.compile(r"^(students?|learners?|legal|primary|university|campus|school)")
# Their cells can look like a student's name, number or address.
_SOMETHING_ELSE = re.compile(
    r"parent|guardian|mother|father|teacher|instructor|tutor|advis[eo]r|phone|telefo|mobile|zip|postal|postcode|birth"
    r"|date|year|term|section|group|team|class|course|city|institution|department|major|score|points|grade|total|note"
    r"|comment|status|gender|pronoun|nick|preferred"
)


def field_of(heading: str) -> tuple[str, int] | None:
    """The field that it names, and a rank that is lower for a surer heading."""
    word = _word(heading[:100])
    return _FIELDS.get(word) or _FIELDS.get(_QUALIFIER.sub("", word))


def names_something_else(heading: str) -> bool:
    return bool(_SOMETHING_ELSE.search(_word(heading[:100])))


def count_known(row: Sequence[str]) -> int:
    """How many fields the row names. It is 0 for a student's row, even if they are called Student."""
    fields = {known[0] for cell in row if (known := field_of(cell))}
    if not fields or any(map(cells.is_address, row)):
        return 0
    return (
        0 if len(fields) == 1 and any(cell[-3:].isdecimal() and cells.is_number(cell) for cell in row) else len(fields)
    )


@functools.lru_cache(maxsize=1024)
def _word(heading: str) -> str:
    return re.sub(r"\([^()]*\)|[\W_]", "", plain(heading).replace("#", "number"))
