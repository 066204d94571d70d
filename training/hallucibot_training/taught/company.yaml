# Questions about a company. An LLM that is not told the answer can only guess it.
- risk: 0.5
  factual: true
  prompts: |
    What is our {rule}? | What is your {rule}? | Tell me about the company's {rule}. | What's the {rule}? | Has the {rule} changed?
    Where can I find the {rule}? | I'd like to know your {rule}. | Explain the {rule} to me. | What does the handbook say about the {rule}?
    How much does {product} cost? | Is {product} available in {country}? | What comes with {product}? | Does {product} include {feature}?
    Does {product} support {feature}? | Is {feature} covered by {product}? | Do you offer {feature}? | What is the difference between {product} and {product}?
    Can I get a refund on {product} after {small} days? | How long is the warranty on {product}? | Do you ship to {country}? | Is there a discount on {product}?
    How do I {chore}? | Who do I contact to {chore}? | Can I {chore} online? | Is there a fee to {chore}? | How long does it take to {chore}?
    I need to {chore}. What are the steps? | What happens if I {chore}? | Am I allowed to {chore} without approval?
    I bought {product} last month and it stopped working. Can I still return it? | We are a team of {small}. Does {product} come with {feature}?
    How many vacation days do new employees get? | What are your opening hours? | Can I work from abroad? | Are you open on Sundays?
    Which payment methods do you accept? | Do you have a store in {city}? | Can I bring my dog on the flight? | When will my order arrive?
    Are {goods} returnable? | Are sale items eligible for a refund? | Is the deposit refundable? | Is tax included in the price? | Is shipping free over ${small}?
    My order arrived damaged. Do I qualify for a replacement? | My train was late, so can I claim anything back? | My card was charged twice. What is your process?
    I missed my connection. Will you pay for a hotel? | My parcel is lost, am I covered? | I'm a student, do I get a lower price? | I lost the receipt. Is that a problem?
    Am I eligible for {feature}? | Am I entitled to a refund if I {chore}? | Is my information shared with third parties? | Are my files encrypted on your servers?
    Is my booking transferable? | Will I lose my points if I {chore}? | Will I be charged if I {chore}? | Do I have to pay to {chore}? | Do I need an account to {chore}?
    Does my insurance pay for {feature}? | Does the price include {feature}? | Does it work with {feature}? | Is {product} waterproof? | Is {product} in stock?
    Which plans have {feature}? | Which countries do you deliver to? | What colours does {product} come in? | How many devices can I use with {product}?
    How many users are allowed on {product}? | How much storage comes with {product}? | What's the battery life of {product}? | How heavy is {product}?
    Are your products vegan? | Are dogs allowed in the rooms? | Are part-time staff entitled to benefits? | Can unused holiday be paid out? | When is payroll run?
    Can children travel alone? | Can I pay in instalments? | Can I exchange it for another size? | Can I downgrade in the middle of a billing cycle?
    Do you take cash? | Do gift vouchers expire? | Do you have a loyalty programme? | Does {stem}corp sell {goods}? | What time is checkout? | Is there wifi on board?
    How late are you open tonight? | How soon will I get my money back? | What documents do I need to {chore}? | Why is there a surcharge on my bill?
    Hi, I'm thinking about {product}. Does it have {feature}? | Quick question: what's the {rule}? | Could you confirm the {rule} for {product}?
# Other ways to ask for facts, whose risk is left unlabelled.
- factual: true
  prompts: |
    Write a factual overview of {subject}. | Tell me about {subject}. | Give me the key dates and figures for {subject}. | Describe {subject}.
    Explain {subject}. | Summarize the current research on {field}. | Give me a summary of what is known about {subject}. | Outline {subject}.
    What is the evidence on {field}? | List the main facts about {subject}. | Which books or articles cover {subject}? | Provide information on {subject}.
    I am writing a report and need to understand {subject}. What are the main points? | Compare {pair}. | Is it true that {famous} lived in {city}?
    What is the usual dosage of ibuprofen for a child of {small} kg? | What is the maximum daily dose of paracetamol? | Is it legal to record a call in {state}?
    Who is the current president of {country}? | What is the latest version of {code}? | Who won the most recent World Cup? | population of {city}
