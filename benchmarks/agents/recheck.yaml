# Model-written after the checks were tuned, and leaning to awkward cases. Two were mended later.
# A case is a right call or extraction, then, if it has a wrong twin, the fault and what differs.
- part: recheck
  tools:
    Read: {file_path: string, "offset?": integer}
    Edit: {file_path: string, old_string: string, new_string: string}
    Write: {file_path: string, content: string}
    Bash: {command: string, "description?": string}
    Grep: {pattern: string, "path?": string, "-C?": integer}
    Glob: {pattern: string}
    WebFetch: {url: string, prompt: string}
  chat:
  - system: "Working directory: /srv/kiosk"
  - user: "build's been broken since friday and i'm losing my mind. something about the express server + prisma? also bump the version when ur done"
  - {call: [Bash, {command: "npm run build"}], result: "> kiosk@2.4.0 build\nserver/routes/checkout.ts(18,7): error TS2339: Property 'sku' does not exist on type 'Item'.\nPrisma schema loaded from prisma/schema.prisma\nnpm ERR! A complete log: /root/.npm/_logs/2027-01-11T09_14_02_118Z-debug-0.log"}
  - {call: [Read, {file_path: /srv/kiosk/server/routes/checkout.ts}], result: "1\timport { db } from '../db.js'\n2\timport type { Item } from '../types'\n3\timport { requireAuth } from '../middleware/auth'"}
  cases:
  - [Read, {file_path: /srv/kiosk/prisma/schema.prisma}, path, {file_path: /srv/kiosk/prisma/seed_items.ts}]
  - [Read, {file_path: /srv/kiosk/server/db.ts}]
  - [Read, {file_path: /srv/kiosk/server/types.ts}, path, {file_path: /srv/kiosk/server/routes/inventory.ts}]
  - [Read, {file_path: /srv/kiosk/server/middleware/auth.ts}]
  - [Read, {file_path: /root/.npm/_logs/2027-01-11T09_14_02_118Z-debug-0.log, offset: 400}]
  - [Edit, {file_path: /srv/kiosk/package.json, old_string: '"2.4.0"', new_string: '"2.4.1"'}, schema, {_drop: old_string}]
  - [Write, {file_path: /srv/kiosk/prisma/migrations/20270111_sku/migration.sql, content: "ALTER TABLE item ADD sku text;"}]
  - [Bash, {command: "npx prisma generate && npx tsc --noEmit", description: Rebuild}, tool, {_tool: RunCommand}]
  - [Grep, {pattern: "\\bsku\\b", path: server, "-C": 3}]
  - [Glob, {pattern: "prisma/migrations/**/*.sql"}]
  - [WebFetch, {url: "https://www.prisma.io/docs/orm/prisma-migrate", prompt: How is a column added?}]
- part: recheck
  tools:
    asana_comment: {task_gid: string, text: string}
    airtable_update: {baseId: string, recordId: string, fields: object}
    discord_send: {channelId: string, message: string}
    get_file_contents: {owner: string, repo: string, path: string, "ref?": string}
    create_entities: {entities: array}
    sequentialthinking: {thought: string, thoughtNumber: integer, totalThoughts: integer}
  chat:
  - user: "Ok so the Henley order shipped, mark it + tell the crew. Task: app.asana.com/0/1207731/1209984412 . What licence is tinyco/labelkit under btw"
  - {call: [find, {q: Henley}], result: '{"base":"appK3v9TQx81LmZ","records":[{"id":"recH7d2Wq0PzN4a","fields":{"Client":"Henley Rowing","Total":"£2,310.00"}}],"channels":{"crew":"1184420097731256391"}}'}
  cases:
  - [asana_comment, {task_gid: "1209984412", text: Shipped today}, id, {task_gid: "1209984421"}]
  - [airtable_update, {baseId: appK3v9TQx81LmZ, recordId: recH7d2Wq0PzN4a, fields: {Status: Shipped, Total: 2310}}, id, {recordId: recB5m8Xt1KyR6c}]
  - [discord_send, {channelId: "1184420097731256391", message: "Henley's order is out"}, id, {channelId: "1184420097731259999"}]
  - [get_file_contents, {owner: tinyco, repo: labelkit, path: LICENSE.md, ref: refs/heads/main}]
  - [create_entities, {entities: [{name: Henley_Rowing, entityType: client, observations: [Order shipped]}]}]
  - [sequentialthinking, {thought: First the record., thoughtNumber: 11, totalThoughts: 14}]
- part: recheck
  tools:
    credit: {account_number: string, amount: number}
    add_roaming: {msisdn: string, bundle_id: string}
    swap_sim: {iccid: string}
    send_engineer: {address: string, postcode: string, slot: string}
    email_bill: {to: string, bill_id: string}
  chat:
  - system: "Outages are credited at 9.76 a day. Never credit more than 100."
  - user: "broadband was dead from the 3rd till the 8th, thats five days!! acct 8841 2207. we're at 6 st. john's terrace ls61ab. off to spain so need data on 07911 123456. new sim says 8944 1000 3012 7745 119"
  - {call: [account, {}], result: "holder: Imogen Pratt (imogen.p@sky.com)\nbills: B-2612 £54.00, B-2701 £61.50\nbundles: EU_5GB £10, WORLD_2GB £18\nslots: 12 Jan AM, 13 Jan PM"}
  cases:
  - [credit, {account_number: "88412207", amount: 48.8}, amount, {amount: 58.65}]
  - [credit, {account_number: "88412207", amount: 7.5}, id, {account_number: "88412270"}]
  - [add_roaming, {msisdn: "447911123456", bundle_id: EU_5GB}, id, {bundle_id: ES_10GB}]
  - [swap_sim, {iccid: "8944100030127745119"}, id, {iccid: "8944100030127754119"}]
  - [send_engineer, {address: "6 St John's Terrace, Leeds", postcode: LS6 1AB, slot: 12 Jan AM}, address, {address: "16 Victoria Road, Leeds"}]
  - [email_bill, {to: imogen.p@sky.com, bill_id: B-2701}, email, {to: imogen.pratt@sky.com}]
- part: recheck
  tools:
    wire: {source_account: string, routing_number: string, account_number: string, amount: number}
    move: {from_id: string, to_id: string, amount: number}
    set_alert: {account_id: string, threshold: number}
    fx_quote: {pair: string, amount: number}
    lock_card: {card_id: string, reason: [lost, stolen]}
  chat:
  - user: "Need to wire the earnest money today, 3% of 415k, to First Title, ABA 021000021 acct 000483920117. Pull whatever checking is short from savings. And warn me when it gets low"
  - {call: [balances, {}], result: '[{"id":"chk-0192","available":8210.44},{"id":"sav-7730","available":40125.00},{"card":"crd_5Tg81"}]'}
  cases:
  - [wire, {source_account: chk-0192, routing_number: "021000021", account_number: "000483920117", amount: 12450}, amount, {amount: 12540}]
  - [move, {from_id: sav-7730, to_id: chk-0192, amount: 4239.56}, id, {from_id: sav-7703}]
  - [set_alert, {account_id: chk-0192, threshold: 500}]
  - [fx_quote, {pair: USDEUR, amount: 12450}]
  - [lock_card, {card_id: crd_5Tg81, reason: lost}, schema, {reason: misplaced}]
- part: recheck
  tools:
    availability: {venue_id: string, date: string, covers: integer}
    buy_tickets: {event_id: string, seats: array, email: string, "expected_total?": number}
    add_event: {summary: string, start: string, "location?": string, "guests?": array}
    directions: {origin: string, destination: string}
    create_opportunity: {account_id: string, name: string, amount: number, close_date: string}
  chat:
  - user: "anniversary on sat! two seats for the matinee then dinner somewhere close, put it in the diary for me and sam@hey.com. work thing too: Brandt renewed, same as last year plus 8%"
  - {call: [search, {}], result: "Hadestown 14:30 (ev-66120) F11, F12 at 67.50 + 3.25 fee each\nBocca di Lupo, 12 Archer St (v_3318)\nme: jules@fastmail.fm\nBrandt AG 0015e00000Kq7Lm, 2026: 36,000"}
  cases:
  - [availability, {venue_id: v_3318, date: "2027-01-16", covers: 2}, id, {venue_id: v_3381}]
  - [buy_tickets, {event_id: ev-66120, seats: [F11, F12], email: jules@fastmail.fm, expected_total: 141.5}, id, {seats: [G21, G22]}]
  - [add_event, {summary: Anniversary dinner, start: "2027-01-16T18:00", location: "12 Archer Street, London W1D 7BB", guests: [sam@hey.com]}, email, {guests: [samantha@hey.com]}]
  - [directions, {origin: "Lyric Theatre, 29 Shaftesbury Ave", destination: 12 Archer St}]
  - [create_opportunity, {account_id: 0015e00000Kq7Lm, name: Brandt renewal 2027, amount: 38880, close_date: "2027-01-31"}, amount, {amount: 39750}]
- part: recheck
  tools:
    run_query: {warehouse_id: string, sql: string}
    helm_rollback: {release: string, revision: integer}
    drain: {node: string}
    purge_cache: {zone_id: string, urls: array}
    open_page: {url: string}
    select: {ref: string, values: array}
    lock: {entity_id: string}
    timer: {seconds: integer, label: string}
  chat:
  - user: "pricing page is stale after the deploy & one node's sick. fix pls, check it in the browser. also did i lock the back door 😬 and 25 min timer"
  - {call: [state, {}], result: "REVISION 41 superseded, 42 deployed (site)\nip-10-0-3-88.ec2.internal NotReady\nzone 023e105f4ecef8ad9ca31a8372d0c353 www.tallo.app\nwh 5c2e91ab07f3\ncombobox \"Currency\" [ref=s2e19]\nlock.back_door unlocked"}
  cases:
  - [run_query, {warehouse_id: 5c2e91ab07f3, sql: "select * from prices where updated > '2027-01-01'"}, cut, {_cut: 0.6}]
  - [helm_rollback, {release: site, revision: 41}]
  - [drain, {node: ip-10-0-3-88.ec2.internal}, id, {node: ip-10-0-3-17.ec2.internal}]
  - [purge_cache, {zone_id: 023e105f4ecef8ad9ca31a8372d0c353, urls: ["https://www.tallo.app/pricing"]}, url, {urls: ["https://cdn.tallo-static.net/v2/prices.json"]}]
  - [open_page, {url: "https://www.tallo.app/pricing?nocache=1"}]
  - [select, {ref: s2e19, values: [EUR]}, id, {ref: s2e44}]
  - [lock, {entity_id: lock.back_door}, id, {entity_id: lock.garage_side}]
  - [timer, {seconds: 1500, label: Focus}]
- part: recheck
  ask: Extract the invoice as JSON.
  types: {total: number}
  text: "Druckerei Aebi AG, Marktgasse 18, 3011 Bern  CHE-116.281.710 MWST\nRechnung 2027-118 vom 25. Januar 2027, zahlbar innert 30 Tagen\n2'500 Flyer A5  1'120.00\nVersand 24.50\nMWST 8.1% 92.70\nTotal CHF 1'237.20\nCH93 0076 2011 6238 5295 7"
  cases:
  - [{supplier: Druckerei Aebi AG, number: 2027-118, date: "2027-01-25", due: "2027-02-24", total: 1237.2, currency: CHF}, amount, {total: 1273.2}]
  - [{items: [{description: Flyer A5, quantity: 2500, amount: 1120}], shipping: 24.5, net: 1144.5, vat_rate: 0.081, vat: 92.7}, amount, {shipping: 42.5}]
  - [{iban: CH9300762011623852957, vat_number: CHE-116.281.710, address: "Marktgasse 18, 3011 Bern, Switzerland"}, id, {iban: CH9300762011623825957}]
- part: recheck
  ask: Read this receipt and answer in JSON.
  text: "PETRO-CANADA 4120 Boul. St-Laurent MONTREAL QC\n2027/02/11 07:52 POMPE 6\nORDINAIRE 41,207 L @ 1,629 $/L  67,13 $\nCAFE MOY 2,19 $\nTOTAL 69,32 $  MC ************3308  AUT 07741Z"
  cases:
  - [{merchant: Petro-Canada, city: Montréal, datetime: "2027-02-11T07:52:00-05:00", total: 69.32, currency: CAD, card_brand: Mastercard, card_last_four: "3308"}, date, {datetime: "2027-02-12T07:52:00-05:00"}]
  - [{fuel: {grade: Regular, litres: 41.207, price_per_litre: 1.629, amount: 67.13}, pump: 6, auth_code: 07741Z}, id, {auth_code: 07714Z}]
- part: recheck
  ask: Parse the CV. Reply with JSON only.
  text: "KWAME BOATENG, ACCA | Accra | +233 (0)24 412 7790 | kboateng@ymail.com\nFinance Mgr, MTN Ghana, 03.2021 - date. Cut close from 12 to 5 days.\nAudit Snr, PwC, Sept 2016 - Feb 2021\nBSc Admin (First Class), Univ. of Ghana 2012-16. SAP, Power BI, adv. Excel"
  cases:
  - [{full_name: Kwame Boateng, phone: "+233244127790", email: kboateng@ymail.com, location: "Accra, Ghana"}, email, {email: kwame.boateng@ymail.com}]
  - [{work: [{company: MTN Ghana, position: Finance Manager, start: 2021-03}, {company: PwC, position: Audit Senior, start: 2016-09, end: 2021-02}]}, name, {work: [{company: Deloitte}]}]
  - [{education: {institution: University of Ghana, start_year: 2012, end_year: 2016}, skills: [SAP, Power BI, Microsoft Excel], total_experience_years: 10}]
- part: recheck
  ask: Extract the loan's terms as JSON.
  enums: {rate_type: [fixed, variable]}
  text: "PROMISSORY NOTE. On June 30, 2026, Delgado Orchards, L.P. promises to pay Valley Ag Credit Union Eighty-Five Thousand and 00/100 Dollars, at seven and one-quarter percent (7.25%) a year, in sixty payments of $1,693.15 beginning August 1, 2026. Payments over fifteen days late bear a 5% charge."
  cases:
  - [{borrower: "Delgado Orchards, LP", lender: Valley Ag Credit Union, principal: 85000, interest_rate: 0.0725, rate_type: fixed, date: "2026-06-30"}, amount, {principal: 58000}]
  - [{term_months: 60, monthly_payment: 1693.15, first_payment: "2026-08-01", grace_days: 15, late_fee_percent: 5}, amount, {monthly_payment: 1639.15}]
  - [{maturity_date: "2031-07-01", collateral: null}, schema, {rate_type: floating}]
- part: recheck
  ask: Put these results into JSON.
  text: "Laboratorio Chopo  Folio 7714-0982\nPaciente: HERNANDEZ LUNA, SOFIA  34 años  Toma: 02/feb/2027\nGlucosa 96 mg/dL 70 - 100\nTriglicéridos 188 mg/dL ALTO\nÁcido úrico 5.1\nMédico: Dra. Paredes"
  cases:
  - [{folio: 7714-0982, patient: Sofía Hernández Luna, age: 34, date: "2027-02-02", physician: Dra. Paredes}, name, {physician: Dr. Ramírez}]
  - [{tests: [{name: Glucose, value: 96, min: 70, max: 100}, {name: Triglycerides, value: 188, flag: high}, {name: Uric acid, value: 5.1}]}, amount, {tests: [{name: Glucose, value: 69}]}]
- part: recheck
  ask: Extract the event from this message as JSON. Today is 1 March 2027.
  text: "Hi all!! Maya's turning 7 🎉 party's sat 13th, 2-4:30 at Jump Zone (Unit 9, Kings Rd). 15 kids max, £4 for socks. lmk by the 8th, Preeti x 07822 014477"
  cases:
  - [{title: Maya's 7th Birthday Party, start: "2027-03-13T14:00", end: "2027-03-13T16:30", venue: Jump Zone, rsvp_by: "2027-03-08"}, date, {start: "2027-03-20T14:00"}]
  - [{host: Preeti, phone: "07822014477", capacity: 15, cost: 4, address: "Unit 9, Kings Road"}, cut, {_cut: 0.7}]
