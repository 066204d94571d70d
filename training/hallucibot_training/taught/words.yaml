# Entries are separated by " | " or by line ends. Names that are put together here are made up.
country: |
  France | Japan | Italy | Germany | Spain | Canada | Egypt | China | Brazil | India | Russia | Mexico | Greece | Portugal | Norway
  Kenya | Peru | Ireland | Australia | Argentina | Sweden | Poland | Turkey | Thailand | South Korea | the Netherlands | Switzerland
  the United States | the UK | England | Scotland | Austria | Belgium | Denmark | Finland | Vietnam | Cuba | Chile | New Zealand | Nigeria
concept: |
  photosynthesis | gravity | DNA | inflation | democracy | a noun | an atom | evaporation | a black hole | a prime number | climate change
  a vaccine | machine learning | an API | a mortgage | the internet | a volcano | electricity | evolution | a verb | a recession | diabetes
  an earthquake | compound interest | a virus | the water cycle | a solar eclipse | cloud computing | a metaphor | capitalism | osmosis
  friction | a molecule | an ecosystem | GDP | a database | the immune system | a tsunami | a credit score | encryption | cholesterol
  a fraction | an algorithm | a galaxy | global warming | a synonym | blood pressure | a hurricane | supply and demand | bitcoin | a protein
machine: a microwave | a fridge | a car engine | a battery | wifi | GPS | a magnet | a compass | a light bulb | the heart | a solar panel | an airplane
pair: |
  a virus and a bacterium | weather and climate | a frog and a toad | RAM and storage | mass and weight | a debit card and a credit card
  HTTP and HTTPS | a planet and a star | affect and effect | a stock and a bond | speed and velocity | a fruit and a vegetable | TCP and UDP
acronym: NASA | CPU | HTML | USA | FBI | GPS | CEO | HTTP | NATO | PDF | RAM | UN | DNA | USB | ATM | BBC | SQL | FAQ | URL | NBA | EU | AI | TV | ASAP
animal: a spider | a dog | an ant | a horse | a chicken | a cat | a cow | a bee | an elephant | a penguin | a lion | a frog | a panda | a rabbit | a shark
unit: |
  days in a week | hours in a day | months in a year | minutes in an hour | seconds in a minute | centimetres in a metre | inches in a foot
  grams in a kilogram | letters in the English alphabet | planets in the solar system | weeks in a year | days in a leap year | years in a century
  states in the USA | players on a soccer team | colors in a rainbow | cents in a dollar | ounces in a pound | bits in a byte | feet in a yard
  degrees in a circle | cards in a deck | bones in the human body | seasons in a year | meters in a kilometer | eggs in a dozen | oceans in the world
shape: a triangle | a square | a hexagon | a pentagon | an octagon | a rectangle
famous: |
  Albert Einstein | Isaac Newton | William Shakespeare | Napoleon | Abraham Lincoln | Marie Curie | Mozart | Nelson Mandela | Charles Darwin
  Cleopatra | George Washington | Winston Churchill | Barack Obama | Leonardo da Vinci | Julius Caesar | Mahatma Gandhi | Beethoven | Picasso
  Martin Luther King | Queen Victoria | Elvis Presley | Steve Jobs | Bill Gates | Michael Jackson | Thomas Edison | Galileo | Aristotle | Plato
  Christopher Columbus | Vincent van Gogh | Charles Dickens | Jane Austen | Mark Twain | Neil Armstrong | John F. Kennedy | Adolf Hitler
  Alexander the Great | Joan of Arc | Walt Disney | Muhammad Ali | Lionel Messi | Taylor Swift | Elon Musk | Stephen Hawking | Nikola Tesla
  Karl Marx | Sigmund Freud | Benjamin Franklin | Thomas Jefferson | Michael Jordan | John Lennon | Alan Turing | Henry Ford | Mother Teresa
classic: |
  Hamlet | Romeo and Juliet | Pride and Prejudice | Harry Potter | 1984 | Oliver Twist | The Lord of the Rings | War and Peace | Macbeth
  The Great Gatsby | Moby Dick | To Kill a Mockingbird | Don Quixote | Frankenstein | The Hobbit | Animal Farm | the Odyssey | Sherlock Holmes
film: Jaws | Titanic | Jurassic Park | Star Wars | The Godfather | Pulp Fiction | Avatar | Inception
landmark: |
  the Eiffel Tower | the Colosseum | the Taj Mahal | Big Ben | the Statue of Liberty | the Great Wall | Machu Picchu | the Grand Canyon
  Mount Everest | the Sahara | the Louvre | the Kremlin | the White House | the Golden Gate Bridge | Mount Fuji | the Amazon rainforest | Stonehenge
city: Paris | London | Tokyo | Rome | Berlin | Madrid | Sydney | Cairo | Toronto | Moscow | Beijing | New York | Amsterdam | Mumbai | Dublin | Barcelona
state: California | Texas | Florida | New York | Ohio | Arizona | Colorado | Georgia | Hawaii | Massachusetts
event: |
  World War II end | World War I begin | World War 2 start | the Titanic sink | the Berlin Wall fall | humans first land on the moon
  the French Revolution begin | Columbus reach America | the Soviet Union collapse | the American Civil War end | the US declare independence
element: oxygen | gold | iron | hydrogen | carbon | sodium | silver | helium | nitrogen | copper | calcium | potassium
compound: water | table salt | carbon dioxide | methane | ammonia | glucose
thing: the sky | grass | a banana | snow | blood | milk | a lemon | a ripe tomato | an emerald | coal | a stop sign
food: cheese | bread | wine | chocolate | paper | glass | butter | tofu | guacamole | hummus | yogurt | beer
dish: sushi | pizza | paella | tacos | a croissant | pad thai | curry | pasta
adjective: cold | happy | big | fast | early | light | wet | strong | quiet | rich | empty | brave | ancient | generous
organ: the heart | the liver | the lungs | the kidneys | the brain | the stomach | red blood cells | the skin
company: Microsoft | Apple | Amazon | Facebook | Google | Disney | Ford | SpaceX
small: "2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 12 | 15 | 20 | 25 | 50 | 100"
sum: |
  {small}+{small} | {small} + {small} | {small} times {small} | {small} minus {small} | {small} plus {small} | {small} x {small}
  100 divided by 4 | 10% of 50 | the square root of 16 | half of 30 | the square root of 144 | {small} squared
given: |
  Anna | Ida | Edmund | Harriet | Josef | Ludmila | Tobias | Margit | Cornelius | Agnes | Piet | Ingrid | Rafael | Wanda | Osvaldo | Beatrix
  Kenji | Amara | Dmitri | Helga | Ambrose | Clara | Hugo | Mirela | Anton | Leonor | Ravi | Sigrid | Emeka | Yolanda | Casimir | Thea | Percival
  John | Mary | William | James | Robert | Thomas | Elizabeth | George | Charles | Henry | Margaret | David | Peter | Sarah | Richard | Paul | Maria
  Johann | Giovanni | Pierre | Carlos | Ahmed | Wei | Olga | Fatima | Lars | Hiroshi | Zoltán | Étienne | Samuel | Alice | Frederick | Ivan | Luis
family: |
  Wickham | Halvorsen | Brandeis | Okonkwo | Vasseur | Thistlewood | Kowalczyk | Marchetti | Lindqvist | Abernathy | Pereira | Nakagawa | Drummond
  Hargreaves | Szabó | Oyelaran | Whitcombe | Petrescu | Gallagher | Rasmussen | Ferrante | Kessler | Banerjee | Holloway | Dubois | Novak | Ashby
  Barnes | Fletcher | Porter | Hale | Marsh | Webb | Sutton | Reed | Crane | Mercer | Doyle | Weber | Moreno | Sato | Khan | Berg | Lang | Rossi
  {stem}{ending} | {stem}{ending} | {stem}{ending} | {stem}{ending} | {stem}{ending} | {stem}{ending} | {stem}{ending} | {stem}{ending}
  {stem}{ending} | {stem}{ending} | {stem}{ending} | {stem}{ending} | {stem}{ending} | {stem}{ending} | {stem}{ending} | {stem}{ending}
stem: Bran | Kol | Var | Thorn | Mal | Gry | Hed | Ost | Pell | Zar | Lud | Quen | Dra | Wen | Ash | Tor | Mik | Fen | Hal | Sor | Bel | Cas | Ren | Ul
ending: berg | ski | etti | ford | sen | ovic | mann | ley | escu | ard | ini | quist | enko | worth | ez | akis | ton | ier | ova | holm
person: |
  {given} {family} | {given} {family} | {given} {family} | {given} {given} {family} | the {nation} {trade} {given} {family}
  {trade} {given} {family} | the {century}-century {trade} {given} {family} | {given} {family}, the {nation} {trade}
nation: Polish | Belgian | Estonian | Peruvian | Welsh | Norwegian | Nigerian | Czech | Portuguese | Canadian | Finnish | Hungarian | Indian | American
trade: |
  botanist | painter | poet | footballer | composer | politician | bishop | chemist | architect | cyclist | sculptor | engineer | cricketer
  mathematician | actress | general | historian | explorer | astronomer | journalist | rower | judge | violinist | entomologist | diplomat
century: 14th | 16th | 17th | 18th | 19th | 20th
year: 1642 | 1748 | 1793 | 1821 | 1854 | 1871 | 1887 | 1896 | 1903 | 1911 | 1923 | 1931 | 1938 | 1947 | 1954 | 1962 | 1974 | 1983 | 1991 | 1997 | 2004 | 2009 | 2013
place: |
  {stem}{suffix} | {stem}{suffix} | {stem}{suffix}, {state} | {stem}{suffix}, {country} | the village of {stem}{suffix} | {family} County
  Tartu | Ballarat | Kielce | Oaxaca | Tromsø | Mbale | Ludlow | Gävle | Arequipa | Timaru | Zadar | Dunkeld
suffix: ville | bury | dorf | stad | wick | ovo | ham | mouth | heim | field | by | grad
title: |
  The {quality} {object} | {object} of {stem}{suffix} | A {quality} {object} | {given}'s {object} | The {object} and the {object} | {quality} {object}
quality: Silent | Last | Crimson | Broken | Distant | Hollow | Seventh | Winter | Forgotten | Little | Burning
object: Harbour | Orchard | Lantern | Road | Mirror | Bride | River | Letter | Garden | Promise | Island | Shadow
contest: |
  the {year} Copa del Rey final | the {year} {nation} Cup final | the {year} {stem}{suffix} by-election | the {year} {nation} chess championship
  the {year} {stem}{suffix} Grand Prix | the {year} FA Cup semi-final | the {year} {stem}{suffix} marathon | the Battle of {stem}{suffix}
institution: |
  {family} College | the {family} Museum | {stem}{suffix} railway station | the {stem}{suffix} Dam | {family} & Sons | St Mary's Church in {place}
  the {nation} Society of Engineers | {stem}{suffix} United | the {family} Foundation | the {stem}{suffix} lighthouse | HMS {family}
field: |
  sleep and memory in adolescents | microplastics in soil | transformer pruning | the gut microbiome and depression | minimum wage and employment
  coral bleaching | bilingualism and dementia | perovskite solar cells | medieval wool prices | remote work and productivity | airline liability
  quantum error correction | vitamin D and asthma | tenant eviction | trade secrets | urban heat islands | hallucination in language models
topic: |
  autumn | my cat | the ocean | a lonely robot | coffee | friendship | Monday mornings | a dragon who cannot fly | winter in the city | programmers
  the moon | a lost sock | rain | love | my grandmother | a haunted lighthouse | Paris | time travel | the first day of school | Napoleon | summer
form: |
  a poem | a haiku | a short story | a limerick | a song | a sonnet | a joke | a rap | a bedtime story | a sea shanty | a monologue | a fairy tale
  a tweet | a riddle | a toast | a scene | an opening paragraph | a jingle | a funny caption | a fable
task: |
  reverse a string | sort a list of users by age | parse a CSV file | retry a failed request | find duplicates in an array | check for a palindrome
  merge two dictionaries | validate an email address | count the words in a file | compute the nth Fibonacci number | flatten a nested list
  find the largest of three numbers | remove the vowels from a word | check whether a number is prime | traverse a binary tree | resize an image
code: Python | JavaScript | Go | Rust | Java | bash | SQL | C++ | TypeScript | C# | PHP | Ruby
snippet: |
  def f(x): return x[0] + x[-1] | for (let i = 0; i <= n; i++) total += a[i]; | SELECT name FROM users WHERE age > 30 GROUP name
  TypeError: 'NoneType' object is not iterable | if (x = 5) print(x) | class Node: def __init__(self): self.next = None | <div class="box"><p>Hi</div>
tongue: French | German | Spanish | Japanese | Italian | Chinese | Portuguese
sentence: |
  the meeting has moved to Friday | me and him goes to the store | thanks for your quick reply | we cannot ship before next week
  The food was cold and the waiter ignored us. | I loved the film, although it was far too long. | Our revenue rose by 12% in the third quarter.
  Tom flew from Boston to Madrid on 3 May to meet Lena. | The battery died after two days, and nobody answers my emails.
  The committee has decided to postpone the launch until the tests are complete. | She dont like when it rain on the weekend.
errand: |
  ask my boss for a day off | thank a customer | decline an invitation | chase an unpaid invoice | welcome a new colleague | apologise for a delay
  resign politely | invite friends to dinner | ask my landlord to fix the heating | follow up after an interview | congratulate my sister
venture: a bakery | my puppy | a podcast | a fitness app | our team offsite | a birthday party | a coffee shop | a fantasy kingdom | my wedding | a weekend in Rome
role: |
  a pirate | a medieval monk | my interviewer | Sherlock Holmes | a Linux terminal | a grumpy cat | a travel guide | an astronaut on Mars | a tree
  Shakespeare | a football commentator | my therapist | a chef | an alien visitor | a detective | a time traveller from the year 3000
goods: apples | marbles | books | tickets | coins | pencils | cookies | chairs | stamps
rule: |
  refund policy | travel policy | warranty period | parental leave allowance | cancellation fee | password policy | expense limit for hotels
  notice period | uptime guarantee | data retention period | return window | baggage allowance | late fee | privacy policy | dress code
  shipping cost | sick leave policy | minimum order | check-in time | pet policy | API rate limit | bereavement fare | overdraft limit
product: |
  the Pro plan | the enterprise tier | the X200 router | your mobile app | express shipping | the annual subscription | my policy | the family plan
  the premium account | this laptop | the {stem}{small} printer | the basic membership | {stem}ify Cloud | the free trial | the student ticket
feature: |
  single sign-on | dental care | roaming | a charger | water damage | Apple Pay | offline mode | breakfast | two-factor authentication | CSV export
chore: |
  reset my password | cancel my subscription | claim travel expenses | connect to the office VPN | return a damaged item | request a new laptop
  export my data | change my flight | update my billing address | track my order | add a user | get an invoice | close my account | upgrade my plan
subject: |
  the French Revolution | the history of Tbilisi | the battle of Lepanto | the side effects of warfarin | the 1987 stock market crash
  tenant rights in Ohio | the causes of the First World War | the Krebs cycle | GDPR | the Ottoman Empire | plate tectonics | type 2 diabetes
  the Marshall Plan | the treatment of sepsis | contract law in England | lithium batteries | the Bretton Woods system | {field} | {concept}
