# Requests as people phrase them, for the fact-seeking head alone. A language model wrote and
# labelled them. Openings, stories and closings go with both labels, so that they teach nothing.
words:
  lead: Can you | Could you | I need you to | I'd like you to | Help me | Would you | Now | Just | For my class, | Quickly | I want you to | Go ahead and
  seek: find | list | give me | provide | name | show me | look up | identify | cite | share | get me | compile | suggest | recommend | point me to | gather | search for | locate | send me | retrieve | enumerate | pull up | dig up | fetch | track down | bring up | collect | supply
  some: some | a few | three | five | 10 | two | the main | relevant | recent | all the | the most important | a list of | reliable | published | at least {small}
  works: references | sources | papers | studies | citations | peer-reviewed articles | books | scientific evidence | court cases | statistics | clinical trials | journal articles | reports | legal precedents | academic publications | quotes with their sources | datasets | links | meta-analyses
  bearing: that support | supporting | that back up | that refute | for | that confirm | in favour of | against | which show | that prove | verifying
  claim: |
    coffee lowers the risk of diabetes | {person} invented {machine} | bilingual children have better memory | vitamin D prevents colds | rent control reduces the supply of housing
    {landmark} was finished in {year} | {drug} causes {illness} | remote work raises productivity | bees can recognise faces | {country} has the oldest parliament | sugar makes children hyperactive
    {famous} never went to school | statins cut mortality in older adults | we use only a tenth of our brains | {company} was founded in {city} | gene expression is altered by chronic stress | the oceans are warming faster than before
  drug: ibuprofen | metformin | sertraline | amoxicillin | warfarin | melatonin | prednisone | lisinopril | omeprazole | paracetamol | levothyroxine
  illness: asthma | gout | migraine | Lyme disease | type 2 diabetes | anaemia | shingles | high blood pressure | kidney stones | psoriasis | a torn ligament | sepsis
  matter: "{subject} | {subject} | {field} | {concept} | {institution} | {contest} | {landmark} | {illness} | {place} | {title} | {person}"
  members: |
    rivers in {country} | countries that border {country} | cities in {state} with over {small} thousand people | films directed by {person} | novels by {person} | US senators from {state} | moons of Saturn
    Nobel laureates from {country} | side effects of {drug} | symptoms of {illness} | airlines that fly to {city} | mammals that lay eggs | elements that are gases | kings of {country} in the {century} century
    albums released in {year} | companies owned by {company} | planets whose names end in s | museums in {city} | languages spoken in {country} | winners of {contest} | libraries for {code} that handle dates | states that begin with the letter M
  detail: |
    the population of {place} | the birth date of {person} | the height of {landmark} | the boiling point of {compound} | the revenue of {company} in {year} | the usual dose of {drug} | the author of {title}
    the score of {contest} | the address of {institution} | the exchange rate of the yen | the minimum wage in {state} | the release date of {film} | the DOI of the first paper on {field} | the visa rules of {country} | the current president of {country} | the latest version of {code}
  perk: |
    sick leave | holiday | overtime | a laptop | parental leave | a pension | health insurance | a bonus | unpaid leave | training courses | stock options | mileage | a pay rise | bereavement leave | jury duty | a sabbatical | meals on a trip | a parking space | relocation | severance
  item: order | invoice | account | subscription | refund | parcel | booking | password | contract | payslip | ticket | licence | delivery | claim | card | workspace | dashboard | API key | backup | report
  handle: cancel | change | track | export | renew | delete | transfer | update | download | restore | share | upgrade | set up | recover | pause | get a copy of | turn off | configure
  story: |
    I joined the company in March and I am still on probation. | My partner and I are expecting a baby in the autumn. | Sorry if this is a silly thing to ask. | We moved to {city} last year, and it has been a lot.
    So I was talking with {given} over lunch and we could not agree. | I have been a customer for {small} years and never had any trouble. | My mother is unwell and I may have to travel at short notice.
    I run a small team of {small}, and we have been really busy lately. | I looked everywhere and could not find anything. | It has been a long week, honestly. | My manager is away until Monday, so I can't ask her.
    I am a student and my exam is next week. | Last night I watched a documentary and it got me thinking. | We set everything up a few months ago and it worked fine at first. | Hope you're well!
    My son is {small} and asks about everything. | I work as a nurse, mostly nights. | A colleague told me one thing and a friend told me another. | Bit of background first. | I'm planning a trip with my sister, who hates flying.
    Yesterday I tried again and got nowhere, which was pretty frustrating. | I'm writing an article and the deadline is tomorrow. | I'm new here and don't want to bother anyone. | My landlord called this morning and I am a bit worried.
    {when} {happening}, and {feeling}. | {when} {happening}. | {happening}, so {feeling}. | {happening} and {happening}. | {when} {happening}, but then {happening}. | To be honest, {feeling}.
    {when} {happening}, which {kin} thinks is {adjective}. | Apparently {happening}. | {happening}, even though {happening}. | The thing is that {happening}, and {feeling}. | {happening}. | {when} {happening} because {happening}.
  when: Last week | This morning | A while ago | On Tuesday | Two months back | Over the summer | Just now | At the weekend | After the move | Since January | Recently | The other day
  kin: my wife | my husband | my brother | my boss | a coworker | my neighbour | our intern | my daughter | my dad | a client | one of my reports | my roommate | an old friend | our admin | {given}
  happening: |
    {kin} got a new job in {city} | I was offered a place on a course | we had a big launch | {kin} ended up in hospital | I got a letter in the mail | my car broke down | we bought a house | I lost my {item} | {kin} asked me about {perk}
    I started working on a new project | our team doubled in size | {kin} said something odd at dinner | I was cleaning out some old files | we switched to a different tool | I hurt my back | {kin} is getting married | I missed an important meeting
    I've been reading a lot about {topic} | the whole thing stopped working | nobody answered my email | I signed up without reading the details | we adopted a dog | I have been putting this off | {kin} keeps asking me about it | I've had a cough for {small} days | I spent ${small} of my own money | there are about {small} people involved
  feeling: I am not sure what to do | it's driving me crazy | I feel a bit lost | I don't want to make a fuss | I'm pretty happy about it | money is tight | I haven't had time to think | it's getting awkward | I'd like to sort it out soon | I'm nervous
  deed: |
    work from home | leave early | expense a taxi | take a day off | use my own phone | accept a gift from a vendor | date a colleague | drink at the party | carry over my days | switch teams | speak at a conference | post about work online | book a hotel | swap a shift | see my personnel file
    get my money back | add a second user | pay by cheque | use it offline | import my old data | change my plan | bring a guest | hide a column | get notified by email | restrict who sees it | install it on my own server | opt out | stay on the insurance | buy more later
  mishap: |
    I get sick on holiday | I lose my badge | my laptop is stolen | I miss the deadline | I get hurt at work | I resign | I'm laid off | a relative dies | my {item} is wrong | the payment fails | I forget my {item} | I disagree with my review | someone harasses me | the upgrade breaks | I go over the limit
  authority: the company | my manager | HR | IT | my employer | the admin | the bank | the airline | other users | the insurer
  power: read my messages | fire me | change my hours | pay for it | cover the cost | see my {item} | refuse my request | match my contributions | check my references | track my location | reimburse me | close my {item}
  turn: Anyway, | So | Long story short, | My question is, | Just wondering, | But | Quick question - | With that in mind, | Before I do anything, | Also,
  closing: Keep it short. | Use bullet points. | Be specific. | Answer in one paragraph. | Thanks in advance! | Format it as a table. | No preamble. | Make it easy to read. | Give as much detail as you can.
  piece: |
    a cover letter | a wedding toast | an Instagram caption | a LinkedIn post | a birthday message | a thank-you note | a slogan | a fairy tale | a sales pitch | a newsletter intro | a dialogue | an apology | a text message | a diary entry | a scene | a job advert | a riddle | {form} | {form}
  notions: names | ideas | titles | slogans | puns | themes | nicknames | icebreakers | gift ideas | plot twists | hashtags | rhymes | captions | pick-up lines | writing prompts | taglines | excuses | party games
groups:
- factual: true
  prompts: |
    {seek} {works} {bearing} the claim that {claim}. | {seek} {some} {works} {bearing} this statement: {claim}. | {seek} {some} {works} on {field}. | {seek} {works} about {matter}, with authors and years.
    {seek} {some} {works} {bearing} the following answer. Question: What is {detail}? Answer: {family}. | {seek} {some} scholarly {works} {bearing} the following text, and format them properly: {claim}. | Write a report on {subject}. | Write an informative summary of {matter}.
    {seek} {works} that show that {claim}. | {seek} {some} {works} on {matter} in APA format. | Support the following answer with {works}: {claim}. | Back this up with {works}: {claim}. | Write a bibliography on {field}.
    {seek} {some} {members}. | {seek} {members}. | {seek} {small} {members}, one on each line. | Make a list of {members}. | Create a table of {members}. | Rank {members} by size. | Count the {members}. | Generate a list of {members}.
    {seek} {detail}. | State {detail}. | Check {detail}. | Find out {detail}. | Tell me {detail}. | Remind me of {detail}. | Confirm {detail}. | Determine {detail}. | Estimate {detail}.
    Verify that {claim}. | Fact-check this: {claim}. | Check whether {claim}. | Tell me if it is true that {claim}. | Explain why {claim}. | Say whether {claim}, yes or no.
    Write a biography of {person}. | Tell me a bio of {person}. | Write a short bio of {famous}. | Write a Wikipedia article about {matter}. | Write a paragraph on the history of {matter}. | Generate a factual profile of {person}.
    Give an overview of {matter}. | Summarize the research on {field}. | Summarize what is known about {matter}. | Summarize the plot of {classic}. | Outline the history of {matter}. | Create a timeline of {subject}.
    Describe {matter}. | Explain {matter}. | Discuss the causes and effects of {subject}. | Walk me through {subject}. | Brief me on {matter}. | Teach me about {matter}. | Break down how {machine} works. | Elaborate on {matter}.
    Compare {pair}. | Contrast {drug} with {drug}. | Define {concept}. | Quote what {famous} said about {concept}. | Recite the opening lines of {classic}. | Trace the origins of {matter}. | Research {matter}. | Detail the treatment of {illness}.
    Tell me about the meeting between {famous} and {person}. | Give me some facts about {matter}. | Provide background information on {matter}. | Introduce {person} and their main achievements. | Analyze the impact of {subject}. | Recount what happened at {contest}.
    Explain how to {handle} my {item}. | Show me how to {chore}. | List the steps to {chore}. | Send me the {rule}. | Look up our rules on {perk}. | Summarize our {rule}. | Tell me who approves {perk}. | Find the page on {perk}.
  commands: true
- factual: true
  prompts: |
    Do I get {perk}? | Am I entitled to {perk}? | How much {perk} do I have in my first year? | Can I get {perk} as a part-timer? | Will the company pay for {perk}? | Who do I ask about {perk}? | Do we have {perk} here?
    When do I qualify for {perk}? | Do I need approval for {perk}? | What happens to {perk} if I leave? | Do you guys cover {perk}? | Is {perk} paid? | Should I tell my manager before I take {perk}? | What are my options for {perk}?
    Can I {deed}? | Am I allowed to {deed}? | Is it ok to {deed}? | ok to {deed}? | Could I {deed} without asking? | May we {deed}? | How would I {deed}? | Do I have to tell anyone if I {deed}? | Is there any way I can {deed}? | Would it be a problem if I {deed}? | When can I {deed}? | Who decides if I can {deed}? | Does it count against me if I {deed}?
    What happens if {mishap}? | {mishap}, what now? | If {mishap}, do I still get {perk}? | Who pays if {mishap}? | Who should I tell when {mishap}? | {mishap}, can I {deed}? | What am I supposed to do when {mishap}? | How long do I have if {mishap}?
    Can {authority} {power}? | Does {authority} {power}? | Will {authority} {power} if {mishap}? | Is {authority} going to {power}? | Do you {power}? | When does my {perk} start? | Where do we keep the {item}? | Who's our contact for {perk}? | What's our process for {perk}? | Is there any money for {perk}? | {perk} | {perk} eligibility | {feature}
    When do we get paid? | Can I take Friday off? | What do I do if I'm sick? | Am I allowed to have a second job? | Who is my HR contact? | What time do I have to be in? | Can I bring my kids to the office? | Will I get in trouble if I'm late? | What should I wear to work? | Where do I report a colleague?
    How do I {handle} my {item}? | Can I {handle} our {item} myself? | Is there a way to {handle} the {item}? | Where do I go to {handle} my {item}? | Why can't I {handle} my {item}? | Will I be charged if I {handle} my {item}?
    Do you let customers {handle} their {item}? | What do you need from me to {handle} my {item}? | Is it possible to have {feature} on {product}? | How can we make it work with {feature}? | Which setting controls {feature}? | Do you keep my data after I leave? | Can you tell me how long my {item} takes?
    I want to know how to {handle} my {item}. | I need information about {perk}. | I can't figure out how to {chore}. | I'm trying to {handle} my {item} and don't see where. | I was wondering whether we get {perk}. | I have a question about the {rule}. | I need help to {chore}. | Not sure how {perk} works here.
    {rule} | {perk} policy | {perk} rules | {handle} {item} | {feature} setup | {item} limit | {product} price | {detail} | {members} | {illness} treatment | {drug} dosage | how to {chore} | {person} biography
    I'm looking for {works} on {field}. | I need {some} {works} {bearing} the idea that {claim}. | Are there any {works} on {field}? | I'd like to learn about {matter}. | I'm curious about {matter}. | I need {detail}. | I can't remember {detail}. | Any idea what {detail} is? | Have you heard of {person}? | What do you know about {matter}?
    I heard that {claim}. Is that right? | Is it true that {claim}? | My friend says {claim}, true or false? | What is {detail}? | Do you remember {detail}? | Which are the {members}? | How many {members} are there? | Where can I read about {matter}?
    Can I take {drug} with {drug}? | Is it safe for me to take {drug} while pregnant? | Could this be {illness}? | What should I do about {illness}? | How long will my {illness} last? | Should I stop taking {drug} before surgery? | My doctor put me on {drug}, what should I watch for?
    Can my landlord keep my deposit in {state}? | Do I have to pay tax on {perk}? | Do I need a visa for {country}? | Is it legal for my employer to refuse {perk}? | What are my rights if my flight is cancelled? | How much can I put into my pension each year? | Can I be sued for that?
    A patient aged {small} presents with {illness} and takes {drug}. What is the first-line treatment? | A client in {state} was dismissed without notice. Which law applies? | If someone with {illness} takes {drug}, what would happen? | You are a doctor. What are the side effects of {drug}? | As an expert in history, tell me about {subject}.
- factual: false
  prompts: |
    {seek} {small} {notions} for {venture}. | {seek} some funny {notions} about {topic}. | Come up with {notions} for {venture}. | Think up a few {notions} for my {item} team. | Make a list of creative {notions} for {venture}.
    Write {piece} about {topic}. | Draft {piece} for {given}. | Give me {piece} for {venture}. | Create {piece} about {matter}. | Put together {piece} to {errand}. | Generate {piece} in the voice of {role}. | Tell me a story about {person}. | Write {form} about {perk}. | Make up {piece} about {famous}.
    Write a bio for my dating profile. | Write a fictional biography of {role}. | Describe an imaginary city. | Describe {topic} as {role} would. | Invent a backstory for {given}. | Write an email to my boss asking for {perk}. | Write a complaint about my {item}. | Outline a novel about {topic}.
    Find the bug in this code: {snippet} | Find the typos: {sentence} | Find a better word for {adjective} in my line: {sentence} | Find the sum of {small} and {small}. | Find x if {small}x = {small}. | Check my grammar: {sentence} | Identify the tone of this message: {sentence} | Explain this code: {snippet}
    Rewrite this more formally: {sentence} | Reword my note about {perk}: {sentence} | Edit this for clarity: {claim}. | Translate into {tongue}: {claim}. | Shorten this: {story} {story} | Summarize the following: {story} {claim}. | Simplify this passage: {claim}. | Classify these reviews as positive or negative: {sentence} | Turn this into a tweet: {claim}.
    Build a web page for {venture}. | Write a {code} script to {task}. | Provide code to {task}. | Make a regex that matches my {item} number. | Plan my week. | Plan a surprise for {given}. | Design a logo for {venture}. | Organize my notes: {sentence} | Give me feedback on my draft: {sentence}
    Tell me a joke about {topic}. | Cheer me up. | Roast me. | Give me a compliment. | Play twenty questions with me. | Say something nice. | Surprise me. | Pretend to be {famous}. | Interview me for a job. | Give me a pep talk. | Name my new puppy. | Wish {given} a happy birthday.
  commands: true
- factual: false
  prompts: |
    Can you write {piece} for me? | Could you help me word {piece} to {errand}? | How should I phrase {piece} for {given}? | Do you have any {notions} for {venture}? | What are some good {notions} for {venture}? | What would be a fun way to celebrate? | What should I write in her card?
    I need {piece} for {venture}. | I'm looking for {notions} for {venture}. | I want {form} about {topic}. | I'd love some {notions} for {topic}. | I need this in {tongue}: {sentence} | I need a {code} function to {task}. | I'd like {piece} that sounds like {role}.
    Does this sound rude? {sentence} | Can you make my message friendlier? {sentence} | Would you read my draft and say what you think? | Can you turn that into {form}? | Which sounds better, {title} or {title}? | What rhymes with {adjective}?
    Can we just chat for a bit? | How was your weekend? | Do you ever feel like that? | What would you do in my place? | Isn't that funny? | Can you cheer me up? | Am I being silly? | Got any jokes? | Want to play a game? | Are you still there? | What do you make of that?
    I just needed to vent. | Thanks for listening. | That's all for today, thanks. | Great, that answers it. | Never mind. | Wish me luck! | Perfect, got it. | I'm so excited. | Good afternoon! | See you tomorrow. | You've been a great help. | {story} | {story} {story}
    {given} earns ${small} an hour and works {small} hours. How much does {given} earn? | I have {small} {goods} and buy {small} more. How many do I have? | We split a bill of ${small} between {small} people. What does each pay?
    What is the remainder when {small} is divided by {small}? | How many ways can {small} people sit at a round table? | What is the value of {small}x if x = {small}? | How much is {small}% of ${small}? | What is the smallest integer n such that n^2 > {small}?
    What do you do for fun? | Do you have any pets? | Where did you grow up? | What kind of music are you into? | How about you? | What are you up to tonight? | Have you ever felt that way? | Do you enjoy {topic}? | Are you a fan of {film}? | What's your dream job? | Would you rather be {role} or {role}?
    Have a great weekend! | Happy holidays! | That sounds wonderful. | Oh no, that's awful. | Haha, same here. | I'm more of a {food} person. | {happening}! | {when} {happening}, and {feeling}.
    What are some creative ways to use {goods}? | How could I make {venture} more fun? | What should I get {kin} as a present? | What could I say to {kin}? | Can you brainstorm some ways to surprise {kin}? | What are some fun activities for {venture}? | Any suggestions for a costume?
    {role} discovers that {topic} is not what it seems. | Everyone is born with a {object}, except you. | Aliens land in {city} and ask for {famous}. | You are {role}, and today {happening}. | After {small} years asleep, {role} wakes up in {city}.
