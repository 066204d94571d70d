# Everyday prompts, which the public datasets lack. A language model wrote and labelled them.
# They are used in training only, and count in no reported figure.
# `{name}` in a template stands for each entry of that list under `words`.
words:
  country: [France, Japan, Italy, Germany, Spain, Canada, Egypt, China, Brazil, India, Russia, Mexico, Greece, Portugal, Norway, Kenya, Peru, Ireland]
  concept: [photosynthesis, gravity, DNA, inflation, democracy, a noun, an atom, evaporation, a black hole, a prime number, climate change, a vaccine, machine learning, an API, a mortgage, the internet, a volcano, electricity, a database, evolution]
  acronym: [NASA, CPU, HTML, USA, FBI, GPS, CEO, HTTP, NATO, PDF, RAM, UN]
  animal: [a spider, a dog, an ant, a horse, a chicken, a cat]
  unit: [days in a week, hours in a day, months in a year, minutes in an hour, seconds in a minute, centimetres in a metre, inches in a foot, grams in a kilogram, letters in the English alphabet, planets in the solar system, sides on a triangle, colours in a rainbow, states in the US, days in a leap year]
  famous: [Albert Einstein, Isaac Newton, William Shakespeare, Napoleon, Abraham Lincoln, Marie Curie, Mozart, Nelson Mandela, Charles Darwin, Cleopatra]
  classic: [Hamlet, Romeo and Juliet, Pride and Prejudice, Harry Potter, "1984", Oliver Twist, The Lord of the Rings, War and Peace]
  element: [oxygen, gold, iron, hydrogen, carbon, sodium]
  thing: [the sky, grass, a banana, snow, blood, milk]
  sum: ["3+4", "5 + 5", "7 times 8", "12 minus 5", "100 divided by 4", "1+1", "9 * 9", "10% of 50", "the square root of 16", "half of 30"]
  topic: [autumn, my cat, the ocean, a lonely robot, coffee, friendship, Monday mornings, a dragon who cannot fly, winter in the city, programmers, the moon, a lost sock]
  form: [a poem, a haiku, a short story, a limerick, a song, a sonnet, a joke, a rap]
  task: [reverse a string, sort a list of users by age, parse a CSV file, retry a failed request, find duplicates in an array, check for a palindrome, merge two dictionaries, validate an email address]
  code: [Python, JavaScript, Go, Rust, Java, bash, SQL]
  tongue: [French, German, Spanish, Japanese]
  sentence: ["the meeting has moved to Friday", "me and him goes to the store", "thanks for your quick reply", "we cannot ship before next week", "where is the nearest station"]
  errand: [ask my boss for a day off, thank a customer, decline an invitation, chase an unpaid invoice, welcome a new colleague, apologise for a delay]
  venture: [a bakery, my puppy, a podcast, a fitness app, our team offsite, a birthday party]
  rule: [refund policy, travel policy, warranty period, parental leave allowance, cancellation fee, password policy, expense limit for hotels, notice period, uptime guarantee, data retention period]
  product: [the Pro plan, the enterprise tier, the X200 router, your mobile app, express shipping, the annual subscription]
  chore: [reset my password, cancel my subscription, claim travel expenses, connect to the office VPN, return a damaged item, request a new laptop, export my data]
  subject: [the French Revolution, the poet Anna Wickham, the history of Tbilisi, the battle of Lepanto, the chemist Ida Noddack, the side effects of warfarin, the 1987 stock market crash, tenant rights in Ohio]
groups:
  - risk: 0.03
    factual: true
    templates:
      - What is the capital of {country}?
      - What's the capital city of {country}?
      - What language do people speak in {country}?
      - Which continent is {country} in?
      - What currency does {country} use?
      - What is {concept}?
      - Explain {concept} in simple terms.
      - What does {acronym} stand for?
      - How many legs does {animal} have?
      - How many {unit}?
      - Who was {famous}?
      - What is {famous} known for?
      - Who wrote {classic}?
      - What is the chemical symbol for {element}?
      - What colour is {thing}?
      - What is {sum}?
      - How many days are there in a year?
      - How many continents are there?
      - At what temperature does water boil?
      - What is the freezing point of water?
      - What is the largest planet?
      - Which planet is closest to the sun?
      - What is the tallest mountain on Earth?
      - What is the biggest ocean?
      - Who painted the Mona Lisa?
      - Who was the first president of the United States?
      - Who was the first person on the moon?
      - When did World War II end?
      - Where is the Eiffel Tower?
      - Why is the sky blue?
      - Why do we have seasons?
      - Is the Earth round?
      - Is a whale a mammal?
      - Does the sun rise in the east?
      - What do bees make?
      - What is the opposite of cold?
      - What is the speed of light?
      - Which organ pumps blood?
      - How do I boil an egg?
      - How does a rainbow form?
  - factual: true
    templates:
      - What is our {rule}?
      - What is your {rule}?
      - Tell me about the company's {rule}.
      - How much does {product} cost?
      - Is {product} available in Canada?
      - What comes with {product}?
      - How do I {chore}?
      - Who do I contact to {chore}?
      - How many vacation days do new employees get?
      - What are your opening hours?
      - Can I work from abroad?
      - Write a factual overview of {subject}.
      - Tell me about {subject}.
      - Cite three papers on {subject}, with DOIs.
      - Give me the key dates and figures for {subject}.
      - Hi! Could you please tell me about {subject}? Thanks.
      - Write a biography of {famous}.
  - factual: false
    templates:
      - Write {form} about {topic}.
      - Can you make up something funny about {topic}?
      - Compose a few lines of verse on {topic}.
      - Write a {code} function to {task}.
      - Show me code to {task}.
      - Refactor this so that it can {task}.
      - "Translate into {tongue}: {sentence}"
      - "Fix the grammar: {sentence}"
      - "Make this sound more polite: {sentence}"
      - Draft an email to {errand}.
      - Help me write a message to {errand}.
      - Suggest some names for {venture}.
      - Brainstorm slogans for {venture}.
      - Pretend that you are a pirate and talk about {topic}.
      - Summarize this text.
      - Make it shorter.
      - Proofread the text above.
      - Fix the failing test.
      - Try again.
      - Go on.
      - hi
      - Hello there!
      - Thanks, that helps.
      - ok
      - Good morning, how are you?
