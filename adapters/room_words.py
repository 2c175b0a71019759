"""What people call their rooms, in the main European languages."""

from __future__ import annotations

import re

from ..home.config import RoomKind
from .name_words import words_of

# One line each: English; German; Dutch; French; Spanish, Catalan and Portuguese; Italian; the Nordic languages and
# Finnish; Polish, Czech, Hungarian and Romanian; Greek, Russian and Ukrainian. They are written as `words_of` gives
# them. `*` stands for the rest of a compound. The first kind to match counts, as in "Bedroom ensuite".
_ROOMS: dict[RoomKind, str] = {
    "bathroom": """
        bathroom bath *wc ensuite en_suite restroom washroom cloakroom loo lavatory toilet* shower wet_room powder_room
        *bad *badezimmer klo *klo *toilette dusche
        badkamer douche
        salle_de_bain* salle_d_eau sdb
        bano banos aseo lavabo bany banheiro
        bagno
        badrum badevaerelse baderom toalett* kylpyhuone vessa
        lazienka toaleta koupelna zachod furdo* baie
        μπανιο τουαλετα ванная ванна туалет санузел""",
    "hall": """
        hall hallway entry entryway entrance corridor landing stairs staircase stairway foyer lobby vestibule
        *flur diele eingang* treppe* gang vorraum windfang korridor
        hal overloop entree trap
        couloir palier escalier*
        pasillo recibidor entrada escalera* vestibulo passadis rebedor corredor
        corridoio ingresso disimpegno scale
        entre trappa trappe eteinen kaytava
        przedpokoj korytarz chodba predsin eloszoba folyoso hol
        διαδρομος χολ прихожая коридор передпокіи""",
    "kitchen": """
        kitchen kitchenette
        kuche kueche wohnkuche
        keuken
        cuisine
        cocina cuina cozinha
        cucina
        kok kokken kjokken keittio
        kuchnia kuchyn* konyha bucatarie
        κουζινα кухня""",
    "bedroom": """
        bedroom* bed_room guest_room spare_room nursery
        *schlafzimmer gastezimmer kinderzimmer
        *slaapkamer logeerkamer
        chambre
        dormitorio habitacion recamara dormitori quarto
        camera_da_letto camera_matrimoniale cameretta
        sovrum sovevaerelse soverom makuuhuone
        sypialnia loznice haloszoba dormitor
        υπνοδωματιο κρεβατοκαμαρα спальня""",
    "office": """
        office study
        buro buero arbeitszimmer
        kantoor werkkamer studeerkamer
        bureau
        despacho oficina estudio despatx escritorio
        ufficio
        kontor arbetsrum tyohuone
        gabinet biuro pracovna dolgozo* birou
        γραφειο кабинет кабінет""",
    "living": """
        living livingroom lounge dining diningroom sitting front_room family_room tv_room snug den parlour conservatory
        wohnzimmer esszimmer stube wintergarten
        woonkamer huiskamer eetkamer zitkamer
        salon sejour salle_a_manger
        sala_de_estar cuarto_de_estar comedor menjador sala_de_jantar
        soggiorno salotto sala_da_pranzo
        vardagsrum matsal stue spisestue olohuone
        pokoj_dzienny jadalnia obyvak obyvaci jidelna nappali etkezo sufragerie
        σαλονι καθιστικο τραπεζαρια гостиная столовая вітальня""",
    "other": """
        laundry garage utility basement cellar attic loft pantry storage
        *keller waschkuche dachboden hauswirtschaftsraum abstell* speisekammer
        kelder zolder berging bijkeuken
        buanderie grenier cellier
        garaje lavadero sotano trastero despensa garagem lavandaria
        lavanderia cantina ripostiglio soffitta
        tvattstuga kallare kaelder bryggers kjeller vaskerom autotalli
        garaz piwnica pralnia sklep garazs pince garaj
        αποθηκη гараж кладовая подвал""",
}
_OUTDOORS = """
    garden yard backyard patio terrace balcony drive driveway outdoor outdoors outside porch street shed gate
    doorbell car
    garten vorgarten terrasse balkon aussen draussen einfahrt hof carport schuppen
    tuin voortuin achtertuin terras buiten oprit schuur
    jardin balcon exterieur dehors cour portail
    terraza exterior jardi jardim varanda quintal
    giardino terrazzo terrazza balcone esterno cortile
    tradgard altan balkong ute utomhus udendors hage piha parveke
    ogrod taras zahrada terasa kert erkely gradina curte
    κηπος μπαλκονι сад двор балкон улица"""


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(f"_({'|'.join(words.split()).replace('*', '[^_]*')})_")


_ROOM_PATTERNS: dict[RoomKind, re.Pattern[str]] = {kind: _any_of(words) for kind, words in _ROOMS.items()}
_OUTDOOR_PATTERN = _any_of(_OUTDOORS)


def kind_of_room(name: str) -> RoomKind | None:
    """None if the name does not tell."""
    words = words_of(name)
    return next((kind for kind, pattern in _ROOM_PATTERNS.items() if pattern.search(words)), None)


def room_word(name: str) -> str | None:
    """The word for a room in a longer name, such as a sensor's."""
    words = words_of(name)
    return next((match[1] for pattern in _ROOM_PATTERNS.values() if (match := pattern.search(words))), None)


def is_outdoors(name: str) -> bool:
    return bool(_OUTDOOR_PATTERN.search(words_of(name)))
