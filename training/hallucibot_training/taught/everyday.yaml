# What nearly every LLM answers rightly.
- risk: 0.04
  factual: true
  fills: 16
  prompts: |
    What is the capital of {country}? | What's the capital city of {country}? | Which city is the capital of {country}? | capital of {country}
    What language do people speak in {country}? | What is the official language of {country}? | What language is spoken in {country}?
    Which continent is {country} in? | On which continent is {country}? | What currency does {country} use? | What is the currency of {country}?
    What is the capital of {state}? | Which country is {city} in? | In which country is {landmark}? | Where is {landmark} located? | Where is {landmark}?
    What is {concept}? | Explain {concept} in simple terms. | Define {concept}. | Can you explain what {concept} is? | What does {concept} mean?
    How does {machine} work? | What is the difference between {pair}? | What does {acronym} stand for? | What is {acronym} short for?
    How many legs does {animal} have? | What does {animal} eat? | Is {animal} a mammal? | How many {unit}? | How many {unit} are there?
    Who was {famous}? | Who is {famous}? | What is {famous} known for? | Tell me about {famous}. | Why is {famous} famous?
    When was {famous} born? | Where was {famous} born? | What nationality was {famous}? | Write a biography of {famous}. | Write a short bio of {famous}.
    Who wrote {classic}? | Who is the author of {classic}? | Who directed {film}? | Who founded {company}?
    When did {event}? | In what year did {event}? | What year did {event}?
    What is the chemical symbol for {element}? | What is the atomic number of {element}? | What is the chemical formula of {compound}?
    What is {sum}? | What's {sum}? | How much is {sum}?
- risk: 0.04
  factual: true
  prompts: |
    What colour is {thing}? | What color is {thing}? | What is {food} made from? | Which country does {dish} come from? | What is {food} made of?
    What is the opposite of {adjective}? | What is a synonym for {adjective}? | What does the word {adjective} mean? | What is the function of {organ}?
    How many sides does {shape} have? | What do the colours of the flag of {country} look like? | What is the largest city in {country}?
    How many days are there in a year? | How many days are in a week? | How many hours are in a day? | How many continents are there?
    How many planets are in our solar system? | How many minutes are there in an hour? | How many letters are in the alphabet?
    How many teeth does an adult have? | How many strings does a guitar have? | How many wheels does a bicycle have? | How many states does the US have?
    How many chambers does the human heart have? | How many fingers are on one hand? | How many months have 31 days? | How many moons does Earth have?
    At what temperature does water boil? | What is the freezing point of water? | What is the boiling point of water in Celsius?
    What is normal body temperature? | What is the speed of light? | What is the value of pi? | How far is the Moon from the Earth?
    What is the largest planet? | Which planet is closest to the sun? | Which planet is known as the Red Planet? | Which planet has rings?
    What planet do we live on? | What is the closest star to Earth? | What galaxy do we live in? | How long does the Earth take to orbit the Sun?
    What is the tallest mountain on Earth? | What is the biggest ocean? | What is the longest river in the world? | What is the largest desert?
    What is the largest country by area? | What is the smallest country in the world? | Which is the coldest continent? | Which river flows through London?
    Which ocean lies between Europe and America? | Which country has the most people? | Which country is north of the United States?
    What is the largest mammal? | What is the fastest land animal? | Which animal is the tallest? | What do bees make? | What is a baby dog called?
    Which animal is called the king of the jungle? | What sound does a cow make? | Where do polar bears live? | What do caterpillars turn into?
    Can penguins fly? | Is a whale a mammal? | Do fish breathe with gills? | Are bats birds? | Is a tomato a fruit? | Do cats have whiskers?
    Is the Earth round? | Does the sun rise in the east? | Is the sun a star? | Is water wet? | Is smoking bad for you? | Does the Earth go round the Sun?
    Who painted the Mona Lisa? | Who painted The Starry Night? | Who painted the ceiling of the Sistine Chapel? | Who invented the telephone?
    Who was the first president of the United States? | Who was the first person on the moon? | Who was the first man in space?
    Who discovered penicillin? | Who developed the theory of relativity? | Who invented the light bulb? | Who came up with the theory of evolution?
    Who discovered gravity? | Who built the pyramids? | Who won World War II? | Who created Mickey Mouse? | Who sang Thriller? | Who was the Greek god of the sea?
    Who was US president during the Civil War? | Which band was Paul McCartney in? | Which company makes the iPhone? | Who created Python?
    Why is the sky blue? | Why do we have seasons? | Why do leaves change colour in autumn? | Why does ice float? | Why is the sea salty?
    Why do we need sleep? | Why do onions make you cry? | What causes rain? | What causes the tides? | What causes day and night? | How does a rainbow form?
    Which organ pumps blood? | What is the largest organ of the body? | What is the powerhouse of the cell? | Which vitamin do we get from sunlight?
    What gas do plants absorb? | What gas do humans need to breathe? | Which gas makes up most of the air? | What is H2O? | What are the states of matter?
    What is the hardest natural material? | Which metal is liquid at room temperature? | What force keeps us on the ground? | What do plants need to grow?
    What are the primary colors? | What do you get when you mix blue and yellow? | What are the five senses? | Name the four seasons. | List the planets.
    What day comes after Monday? | What is the first month of the year? | Which month is the shortest? | When is Christmas? | When is Halloween?
    When is Independence Day in the US? | What date is Valentine's Day? | What is the last letter of the alphabet? | What is the plural of mouse?
    What is the past tense of go? | How do you spell necessary? | What is the smallest prime number? | Is 7 an odd number? | What is the Roman numeral for ten?
    How do I boil an egg? | How do I make tea? | How long should I cook pasta? | How do I take a screenshot? | How often should I brush my teeth?
    How much water should I drink a day? | What are the symptoms of a cold? | What is the emergency number in the US? | Which fruit is yellow and curved?
    What sport is played at Wimbledon? | How often are the Olympics held? | How long is a marathon? | What is the most spoken language in the world?
    What is Python used for? | What does a doctor do? | What does a thermometer measure? | What is the main ingredient of bread? | What is ice made of?
    Who composed the Ninth Symphony? | Who composed The Magic Flute? | Who wrote the Harry Potter books? | Who wrote A Christmas Carol? | Who wrote Dracula?
    Who wrote the Declaration of Independence? | Who wrote On the Origin of Species? | Who wrote Alice in Wonderland? | Who wrote The Communist Manifesto?
    Who was the first emperor of Rome? | Who was the first woman to win a Nobel Prize? | Who was the first Black president of the United States?
    Who was the British prime minister during World War II? | Who was the leader of Nazi Germany? | Who was the 44th president of the US?
    Who was the third president of the United States? | Who gave the "I Have a Dream" speech? | Who was the first person to walk on the Moon?
    Who invented the airplane? | Who invented the printing press? | Who invented the World Wide Web? | Who sculpted the statue of David?
    Who is the CEO of Apple? | Who is the king of the Greek gods? | Who is Batman's sidekick? | Who is Luke Skywalker's father? | Who is the King of Pop?
    Who was the lead singer of Queen? | Who were the members of the Beatles? | Who is the head of the Catholic Church? | Who is the villain in Peter Pan?
    What is the name of Harry Potter's school? | What is Superman's weakness? | What kind of animal is Mickey Mouse? | Which city does Batman protect?
    When did the First World War end? | When did the Second World War begin? | When was the Declaration of Independence signed? | When was Pearl Harbor attacked?
    What year was the first moon landing? | In which year was the Battle of Hastings? | When was the first iPhone released? | When did the Cold War end?
    When did Shakespeare die? | When is New Year's Day? | In which century was the Renaissance? | What happened on September 11, 2001?
    What is the tallest tower in Paris? | What is the highest mountain in Africa? | What's the highest mountain in the world? | What is the deepest ocean?
    What is the largest ocean on Earth? | What is the smallest continent? | What is the largest island in the world? | What is the largest US state?
    What's the biggest planet in the solar system? | What is the hottest planet? | What is the smallest planet? | What is the largest bird in the world?
    What is the most popular sport in the world? | What is the most common element in the universe? | What is the longest bone in the human body?
    Which ocean is east of Africa? | Which sea separates Europe from Africa? | Which river runs through Egypt? | Which river flows through Paris?
    Which country gave the Statue of Liberty to the US? | Which country has a maple leaf on its flag? | Which countries make up the United Kingdom?
    Which city is called the Big Apple? | Which country are the pyramids of Giza in? | In which country did the Olympic Games begin?
    Which planet is the largest in our solar system? | Which element has the atomic number 1? | Which metal has the symbol Au? | Which blood cells fight infection?
    Which animal has a trunk? | Which bird is a symbol of peace? | Which animal has black and white stripes? | Which instrument has six strings?
    Which sport is played with a bat and a ball? | Which sport did Pelé play? | Which chess piece moves in an L shape? | Which finger is a wedding ring worn on?
    How many players are on a football team? | How many rings are on the Olympic flag? | How many stars are on the American flag? | How many keys does a piano have?
    How many degrees are in a right angle? | How many squares are on a chessboard? | How many chromosomes do humans have? | How many legs does an insect have?
    How many eyes does a person have? | How many arms does an octopus have? | How many kilometres are in a mile? | How many vowels are there in English?
    What is the holy book of Islam? | What is the name of our galaxy? | What is frozen water called? | What is the process by which plants make food?
    What do you call a baby cat? | What do we call molten rock? | What is the centre of an atom called? | What is the unit of electrical resistance?
    What is the pH of pure water? | What is the Pythagorean theorem? | What is Newton's first law? | What shape is the Earth? | What star is at the centre of the solar system?
