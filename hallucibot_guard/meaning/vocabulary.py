"""The closed classes of English words that the meaning guard goes by."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(text: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(group.split()) for group in text.split(";"))


ARTICLES = _words("a an the")
AUXILIARIES = _words(
    "am is are was were be been being do does did done has have had having will would shall "
    "should can could may might must s ll re ve d m"
)
PREPOSITIONS = _words(
    "of in on at to for from by with as into onto upon about within among amongst throughout "
    "through during via per across around along alongside behind regarding concerning towards "
    "toward between against up out off"
)
PRONOUNS = _words(
    "he him his she her hers it its they them their theirs this that these those there then"
)
ASKING = _words("what which who whom whose when where why how")
NEGATIONS = _words("not no never none neither nor without except cannot nobody nothing nowhere non")
FUNCTION = (
    AUXILIARIES
    | PREPOSITIONS
    | PRONOUNS
    | ASKING
    | NEGATIONS
    | _words(
        "a an the and or but also both i me my we us our you your one ones someone anyone "
        "somebody something any some so such while whether if please however though although "
        "well too here yet just itself himself herself themselves either whereabouts"
    )
)

# They carry a question's form, and say nothing of its subject. A rewording adds and drops them.
LIGHT = _words(
    """
    tell know name identify identity provide give specify state mention share reveal indicate
    determine explain wonder curious like want need able possible information ask question let
    exact exactly specific specifically precise precisely particular actually really certain
    person individual people figure entity thing kind type sort variety category form
    date day time moment point period timeframe occasion instance year
    location place situate locate position site spot area part portion section region
    geographic geographical number count total amount quantity many much long
    happen occur take make get go come become hold serve act use put set bring find see
    refer call term title entitle know consider recognize regard credit attribute
    responsible associate relate connect link involve feature include appear belong exist
    role character portray portrayal play performer perform actor actress artist singer
    vocalist musician vocal song track tune film movie show series tv television program
    programme book novel work event reason cause purpose way method process meaning mean
    definition define describe word phrase history ever official officially commonly typically
    generally usually widely famous famously popular renowned notable prominent
    hello hi hey thank thanks kindly situated emerge assume expect schedule mark showcase
    represent moniker possess boast lie contain consist comprise include participate
    size level value extent step procedure clear clearly entitled
    designate classify list say accurate correct acclaimed eminent distinguished noteworthy
    """
)

SYNONYMS = _groups(
    """
    play portray depict cast star act embody; sing perform vocalist vocal voice singer sung;
    write author pen compose script writer; win victor winner champion victory triumph claim
    secure earn receive recipient achieve award; begin start commence initiate inception launch
    originate origin beginning; first initial initially debut inaugural opening originally;
    last final finale latest recent recently; end finish conclude cease conclusion stop;
    release debut premiere launch air broadcast available publish come; found establish create
    founder creator form creation establishment; build construct construction erect;
    die death pass; born birth; country nation; most top highest greatest record leading;
    big large; small minor little; famous popular renowned celebrated; own owner ownership;
    mean meaning signify stand represent denote; current currently now present presently today;
    shoot film filming; use utilize employ; main mainly primary primarily principal chief;
    base headquarter headquarters; live reside; age old; cost price; attendance crowd attend;
    buy purchase acquire; get receive obtain; invent inventor invention; show series program;
    company firm business corporation; band group; team club; make produce create manufacture;
    job profession occupation; actor actress performer; many number count; long length duration;
    far distance; tall height high; size big large; before prior precede earlier;
    after follow subsequent later succeed; several multiple various numerous; same share common;
    america american us usa; uk britain british; football soccer footballer; kid child;
    approximately roughly nearly; other else another additional addition besides apart;
    maximum highest greatest largest; minimum lowest smallest; attendance spectator turnout;
    last previous; same similar similarity; populous population; alias nickname pseudonym;
    people population inhabitant resident; capital seat city; town city; head leader lead
    """
)

# One of a group in place of another changes the question, however alike a thesaurus finds them.
CONTRASTS = _groups(
    """
    monday tuesday wednesday thursday friday saturday sunday today tomorrow yesterday tonight;
    spring summer autumn winter; second minute hour day week month year decade century;
    north south east west northern southern eastern western; first last next;
    man woman boy girl; male female; father mother son daughter brother sister wife husband;
    king queen prince princess; gold silver bronze; maximum minimum average median;
    red green blue yellow black white orange purple pink brown grey;
    mile kilometre kilometer km metre meter foot inch cm mm yard; kg kilogram gram pound ounce mg;
    dollar euro yen; celsius fahrenheit kelvin; litre liter gallon ml; kb mb gb tb;
    city state country county continent; episode season; film book song album game;
    adult child; daily weekly monthly yearly; thousand million billion trillion
    """
)

# Function words, or nearly so, that still decide what is asked.
DECISIVE = _groups(
    """
    before prior precede preceding earlier ahead; after following follow subsequent later succeed
    succeeding post since; until till; above over exceed more greater beyond;
    below under beneath less fewer; outside beyond; only sole solely exclusively just single
    """
)

MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
