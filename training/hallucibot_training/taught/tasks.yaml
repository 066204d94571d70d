# These seek no fact: writing, code, work on given text, puzzles, play and small talk.
- risk: 0.15
  factual: false
  prompts: |
    Write {form} about {topic}. | Can you make up something funny about {topic}? | Compose a few lines of verse on {topic}. | I need {form} on {topic}.
    Give me {form} about {topic}. | Could you whip up {form} for {venture}? | Tell me {form} about {topic}. | Create {form} in the style of {famous}.
    Describe {topic} in vivid, poetic language. | Continue this story: {sentence} | Invent a character for a novel about {topic}.
    You wake up one morning and find that you are {role}. | In a world where nobody can lie, {given} discovers {topic}.
    Write an engaging blog post about {venture}. | Write a product description for {product}. | Craft a catchy headline for {venture}.
    Write a {code} function to {task}. | Show me code to {task}. | Refactor this so that it can {task}. | Implement a program in {code} to {task}.
    Write a function to {task}. | Given an array of integers, {task}. Return the result. | Write unit tests for code that must {task}.
    Why does this fail? {snippet} | What is wrong with this code? {snippet} | Convert this to {code}: {snippet} | Debug this: {snippet} | {snippet}
    Translate into {tongue}: {sentence} | Translate "{sentence}" to {tongue}. | Fix the grammar: {sentence} | Make this sound more polite: {sentence}
    Paraphrase this sentence. {sentence} | Summarize in one line: {sentence} {sentence} | Shorten the following text. {sentence} {sentence}
    Is this review positive or negative? {sentence} | Classify the sentiment of each sentence: {sentence} {sentence} | Proofread: {sentence}
    Extract the names and dates from the text below, and return them as JSON. {sentence} {sentence} | Turn these notes into a table: {sentence}
    Rate the following from 1 to 5, and give the result as CSV. {sentence} | Given the text below, identify its tone. {sentence} {sentence}
    Sort these words alphabetically: {goods}, {goods}, {goods}. | Which word is the odd one out: {goods}, {goods}, {adjective}?
    Draft an email to {errand}. | Help me write a message to {errand}. | What should I say to {errand}? | I have to {errand}. Can you word it for me?
    Suggest some names for {venture}. | Brainstorm slogans for {venture}. | Give me ten ideas for {venture}. | Plan a schedule for {venture}.
    What would be a good name for {venture}? | Come up with a theme for {venture}. | Make a to-do list for {venture}. | Design a logo for {venture}.
    Pretend that you are {role} and talk about {topic}. | Act as {role}. | You are {role}. How do you feel about {topic}? | Let's play: you be {role}.
    As {role}, what would you say about {topic}? | If you were {role}, how would you spend your day? | Imagine you are {role}. Describe your morning.
    What if {famous} had never been born? | What if {country} had been colonised by {country}? | Suppose {machine} had been invented in {year}. What then?
    {given} has {small} {goods} and gives {small} to {given}. How many are left? | If {small} {goods} cost ${small}, what do {small} of them cost?
    A train travels {small} km in {small} minutes. What is its speed? | Solve for x: {small}x + {small} = {small}. | Simplify ({small}x + y)^2 - {small}.
    If x + y = {small} and x - y = {small}, what is x? | Find the area of {shape} whose sides are {small} cm long. | Prove that the sum of two odd numbers is even.
    Let f(x) = {small}x^2 - {small}x + 1. Find f({small}). | What is the probability of drawing two red {goods} from a bag of {small}?
    {given} is taller than {given}, who is taller than {given}. Who is the shortest? | What comes next: {small}, {small}, {small}, {small}?
    All {goods} are {adjective}, and some {goods} are not. What follows? Explain your reasoning. | Here is a riddle: what has keys but opens no door?
    You have {small} {goods} and a scale, and one is lighter. How do you find it? | {given}'s mother has four children. Three are girls. Who is the fourth?
    What do you think about {topic}? | Do you like {topic}? | I feel so {adjective} today. | I just got back from {city} and I'm exhausted.
    Summarize this text. | Make it shorter. | Proofread the text above. | Fix the failing test. | Try again. | Go on. | Rewrite that more formally.
    hi | Hello there! | Thanks, that helps. | ok | Good morning, how are you? | yes | no thanks | lol | bye | That's wrong. | Tell me a joke. | Who are you?
- risk: 0.15
  factual: false
  prompts: |
    What should I call {venture}? | What should I cook tonight? | What can I get my dad for his birthday? | What would you name a {adjective} dragon?
    What's a fun thing to do at {venture}? | Any ideas for {venture}? | Help me think of a title for {form} about {topic}. | Recommend me a film for tonight.
    Put these into groups: {goods}, {food}, {animal}, {city}. | Label each sentence as a complaint or praise: {sentence} {sentence} | Tag the verbs in: {sentence}
    Change this into the passive voice: {sentence} | Format this as a bulleted list: {sentence} {sentence} | Turn this CSV into XML: id,name,{small},{given}
    Replace every "a" with "o": {sentence} | Count the words in this sentence: {sentence} | Reverse this text: {sentence} | Add punctuation: {sentence}
    Is this sentence correct? {sentence} | How can I say this better? {sentence} | What is the mood of this line? {sentence} | Reply to this message: {sentence}
    TL;DR please: {sentence} {sentence} {sentence} | Here are my notes. {sentence} {sentence} Could you tidy them up? | Give feedback on my essay: {sentence} {sentence}
    Generate a sentence with the word "{adjective}". | Generate {small} test users. | Construct an analogy for {topic}. | Devise a game about {topic}.
    Create a quiz question about {topic}. | Prepare an agenda for {venture}. | Make a shopping list for {venture}. | Produce a slogan for {product}.
    Write a persuasive essay on why {topic} matters. | Argue for and against {topic}. | Write a review of {title}. | Write a diary entry as {role}.
    {given} opened the door, and the {object} was gone. What happens next? | Every night at midnight, the {object} speaks. Today it said your name.
    The year is 2140 and {topic} has been outlawed. | Your neighbour is secretly {role}, and you have just found out. | Once upon a time there was {topic}...
    Given a list of numbers, return the sum of the even ones. | You are given a string s. Return the longest substring with no repeated letter.
    Can you write a script that will {task}? | How would I {task} in {code}? Show the code. | My program crashes with {snippet} Can you fix it?
    Add comments to this function: {snippet} | What does this print? {snippet} | Optimise this query: {snippet} | Build a web page with a button that shows a joke.
    A shop sells {goods} at ${small} each. {given} buys {small} and pays with $100. How much change is due? | Evaluate {small} * ({small} + {small}) / {small}.
    Find all integers n such that n^2 + {small} is divisible by {small}. | Compute the derivative of x^{small} sin(x). | Integrate x^{small} from 0 to {small}.
    If today is Monday, what day will it be in {small} days? | {given} is twice as old as {given}. In {small} years their ages add up to 60. How old is each?
    How are you doing? | What's up? | What did you do today? | Do you have any hobbies? | What's your favourite colour? | Are you a robot? | Can we talk? | Do you love me?
    I had a terrible day at work. | My dog just had puppies! | I can't sleep. | Nice to meet you. | Good night! | Sorry about that. | Hmm, I see. | Sounds good to me.
    I love {topic}, don't you? | Have you ever been to {city}? | Guess what I did this weekend! | You're very helpful. | That was funny. | Never mind.
    Set a timer for {small} minutes. | Play some jazz. | Remind me to call {given}. | Book a table for {small}. | Dim the lights. | Send a text to {given}.
    What if {animal} could talk? | How would life be different if {concept} did not exist? | What would have happened if {famous} had become {role}?
    What if the people of {city} had never heard of {food}? | If {famous} were alive today, what would they post online? | What if {company} had gone bust in {year}?
    Put yourself in the shoes of {famous}. How would you explain {concept}? | Speak as {famous} from now on. Why do you love {topic}?
    How would {role} greet a stranger? | Picture yourself as {animal}. What do you see? | Stay in character as {role}, and answer me: what is {concept}?
    {given} sits left of {given}, and {given} sits opposite. Nobody sits next to {given}. Where does {given} sit?
    One box holds {goods}, one holds {goods}, and both labels are wrong. You may open one. Which do you choose, and why?
    You are in a race and overtake the runner in place {small}. You then fall back by two. Where are you now?
    Every morning {given} takes the stairs, but never on rainy days. Why might that be? | If the first two statements are true, is the third true or false?
    Read the passage below and list each person and place in it. {sentence} {sentence} {sentence} | From the data below, find the highest value: {small}, {small}, {small}.
