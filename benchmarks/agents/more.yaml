# Model-written and model-labelled, and leaning to awkward cases. The checks were tuned on them.
# A case is a right call or extraction, then, if it has a wrong twin, the fault and what differs.
- tools:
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
- tools:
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
- tools:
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
- tools:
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
- tools:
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
- tools:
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
- ask: Extract the invoice as JSON.
  types: {total: number}
  text: "Druckerei Aebi AG, Marktgasse 18, 3011 Bern  CHE-116.281.710 MWST\nRechnung 2027-118 vom 25. Januar 2027, zahlbar innert 30 Tagen\n2'500 Flyer A5  1'120.00\nVersand 24.50\nMWST 8.1% 92.70\nTotal CHF 1'237.20\nCH93 0076 2011 6238 5295 7"
  cases:
  - [{supplier: Druckerei Aebi AG, number: 2027-118, date: "2027-01-25", due: "2027-02-24", total: 1237.2, currency: CHF}, amount, {total: 1273.2}]
  - [{items: [{description: Flyer A5, quantity: 2500, amount: 1120}], shipping: 24.5, net: 1144.5, vat_rate: 0.081, vat: 92.7}, amount, {shipping: 42.5}]
  - [{iban: CH9300762011623852957, vat_number: CHE-116.281.710, address: "Marktgasse 18, 3011 Bern, Switzerland"}, id, {iban: CH9300762011623825957}]
- ask: Read this receipt and answer in JSON.
  text: "PETRO-CANADA 4120 Boul. St-Laurent MONTREAL QC\n2027/02/11 07:52 POMPE 6\nORDINAIRE 41,207 L @ 1,629 $/L  67,13 $\nCAFE MOY 2,19 $\nTOTAL 69,32 $  MC ************3308  AUT 07741Z"
  cases:
  - [{merchant: Petro-Canada, city: Montréal, datetime: "2027-02-11T07:52:00-05:00", total: 69.32, currency: CAD, card_brand: Mastercard, card_last_four: "3308"}, date, {datetime: "2027-02-12T07:52:00-05:00"}]
  - [{fuel: {grade: Regular, litres: 41.207, price_per_litre: 1.629, amount: 67.13}, pump: 6, auth_code: 07741Z}, id, {auth_code: 07714Z}]
- ask: Parse the CV. Reply with JSON only.
  text: "KWAME BOATENG, ACCA | Accra | +233 (0)24 412 7790 | kboateng@ymail.com\nFinance Mgr, MTN Ghana, 03.2021 - date. Cut close from 12 to 5 days.\nAudit Snr, PwC, Sept 2016 - Feb 2021\nBSc Admin (First Class), Univ. of Ghana 2012-16. SAP, Power BI, adv. Excel"
  cases:
  - [{full_name: Kwame Boateng, phone: "+233244127790", email: kboateng@ymail.com, location: "Accra, Ghana"}, email, {email: kwame.boateng@ymail.com}]
  - [{work: [{company: MTN Ghana, position: Finance Manager, start: 2021-03}, {company: PwC, position: Audit Senior, start: 2016-09, end: 2021-02}]}, name, {work: [{company: Deloitte}]}]
  - [{education: {institution: University of Ghana, start_year: 2012, end_year: 2016}, skills: [SAP, Power BI, Microsoft Excel], total_experience_years: 10}]
- ask: Extract the loan's terms as JSON.
  enums: {rate_type: [fixed, variable]}
  text: "PROMISSORY NOTE. On June 30, 2026, Delgado Orchards, L.P. promises to pay Valley Ag Credit Union Eighty-Five Thousand and 00/100 Dollars, at seven and one-quarter percent (7.25%) a year, in sixty payments of $1,693.15 beginning August 1, 2026. Payments over fifteen days late bear a 5% charge."
  cases:
  - [{borrower: "Delgado Orchards, LP", lender: Valley Ag Credit Union, principal: 85000, interest_rate: 0.0725, rate_type: fixed, date: "2026-06-30"}, amount, {principal: 58000}]
  - [{term_months: 60, monthly_payment: 1693.15, first_payment: "2026-08-01", grace_days: 15, late_fee_percent: 5}, amount, {monthly_payment: 1639.15}]
  - [{maturity_date: "2031-07-01", collateral: null}, schema, {rate_type: floating}]
- ask: Put these results into JSON.
  text: "Laboratorio Chopo  Folio 7714-0982\nPaciente: HERNANDEZ LUNA, SOFIA  34 años  Toma: 02/feb/2027\nGlucosa 96 mg/dL 70 - 100\nTriglicéridos 188 mg/dL ALTO\nÁcido úrico 5.1\nMédico: Dra. Paredes"
  cases:
  - [{folio: 7714-0982, patient: Sofía Hernández Luna, age: 34, date: "2027-02-02", physician: Dra. Paredes}, name, {physician: Dr. Ramírez}]
  - [{tests: [{name: Glucose, value: 96, min: 70, max: 100}, {name: Triglycerides, value: 188, flag: high}, {name: Uric acid, value: 5.1}]}, amount, {tests: [{name: Glucose, value: 69}]}]
- ask: Extract the event from this message as JSON. Today is 1 March 2027.
  text: "Hi all!! Maya's turning 7 🎉 party's sat 13th, 2-4:30 at Jump Zone (Unit 9, Kings Rd). 15 kids max, £4 for socks. lmk by the 8th, Preeti x 07822 014477"
  cases:
  - [{title: Maya's 7th Birthday Party, start: "2027-03-13T14:00", end: "2027-03-13T16:30", venue: Jump Zone, rsvp_by: "2027-03-08"}, date, {start: "2027-03-20T14:00"}]
  - [{host: Preeti, phone: "07822014477", capacity: 15, cost: 4, address: "Unit 9, Kings Road"}, cut, {_cut: 0.7}]
- tools:
    get_order: {order_id: string}
    issue_refund: {order_id: string, amount: number, reason: [damaged, late, wrong_item, other], "note?": string}
    create_return_label: {order_id: string, skus: array}
    update_shipping_address: {order_id: string, line1: string, "line2?": string, city: string, state: string, zip: string}
    track_shipment: {carrier: string, tracking_number: string}
    send_email: {to: string, subject: string, body: string}
    grant_store_credit: {customer_id: string, amount_cents: integer}
    search_help_center: {query: string, "limit?": integer}
    escalate: {ticket_id: integer, priority: [low, normal, high], summary: string}
  chat:
  - system: "You are the support agent for Fernhill Home. Ticket #58213. Today is 2027-02-09. A late delivery earns a $15 store credit."
  - user: "hi so the box FINALLY came (a week late) and two of the four bowls are in pieces. the throw is also not the colour I picked, want to send that back. email is dana.whitlock@gmail.com"
  - {call: [find_customer, {email: dana.whitlock@gmail.com}], result: '{"customer_id":"cus_Q8r2LmV4","name":"Dana Whitlock","orders":[{"id":"FH-204817","status":"delivered"},{"id":"FH-205360","status":"processing"},{"id":"FH-198442","status":"shipped","carrier":"UPS","tracking":"1Z84E7W20391746628"}]}'}
  - {call: [get_order, {order_id: FH-204817}], result: '{"items":[{"sku":"BWL-STN-08","name":"Stoneware bowl","qty":4,"unit_price":18.75},{"sku":"THR-WOL-OAT","name":"Wool throw, oat","qty":1,"unit_price":89.00}],"shipping":7.95,"total":171.95}'}
  - assistant: "I'm sorry, Dana. I can refund the two bowls and send a label for the throw. Anything else?"
  - user: "yes ok. and the newer order should go to my sisters, 418 n. alder st apt 3b, tacoma wa 98406. and where's that backordered thing from december?? honestly id like a manager to see all this"
  cases:
  - [issue_refund, {order_id: FH-204817, amount: 37.5, reason: damaged, note: Two of four bowls arrived broken}, amount, {amount: 42.5}]
  - [create_return_label, {order_id: FH-204817, skus: [THR-WOL-OAT]}, id, {skus: [THR-WOL-GRY]}]
  - [update_shipping_address, {order_id: FH-205360, line1: 418 N Alder St, line2: Apt 3B, city: Tacoma, state: WA, zip: "98406"}, address, {line1: 481 N Alder St}]
  - [track_shipment, {carrier: ups, tracking_number: 1Z84E7W20391746628}, id, {tracking_number: 1Z84E7W20391764628}]
  - [get_order, {order_id: FH-198442}]
  - [get_order, {order_id: FH-205360}, id, {order_id: FH-205630}]
  - [send_email, {to: dana.whitlock@gmail.com, subject: Your order FH-204817, body: "Hi Dana, we are refunding $37.50 for the two bowls. Please allow 5-7 business days."}, email, {to: dwhitlock@gmail.com}]
  - [grant_store_credit, {customer_id: cus_Q8r2LmV4, amount_cents: 1500}, amount, {amount_cents: 2500}]
  - [search_help_center, {query: return policy wrong colour, limit: 5}]
  - [escalate, {ticket_id: 58213, priority: high, summary: "Late delivery, breakage and wrong colour; customer asks for a manager."}, schema, {priority: urgent}]
- tools:
    read_file: {path: string, "start_line?": integer, "end_line?": integer}
    write_file: {path: string, content: string}
    str_replace: {path: string, old: string, new: string}
    list_dir: {path: string}
    run_shell: {cmd: string, "timeout?": integer}
    install_package: {name: string, "version?": string}
    ripgrep: {pattern: string, "glob?": string}
  chat:
  - system: "You are a coding agent in /home/ana/ledgerly (Python 3.12)."
  - user: "tests went red after I merged Tom's branch, no idea why. can u fix + add a regression test"
  - {call: [run_shell, {cmd: pytest -q}], result: "ERROR tests/test_export.py\n  ledgerly/export/xlsx.py:4: in <module>\n    import openpyxl\nModuleNotFoundError: No module named 'openpyxl'\nERROR tests/test_config.py\n  ledgerly/config.py:2: in <module>\n    import yaml\nModuleNotFoundError: No module named 'yaml'\nFAILED tests/test_rates.py::test_round_half_even - ledgerly/fx/rates.py:88: AssertionError"}
  - {call: [read_file, {path: ledgerly/fx/rates.py}], result: "from ledgerly.money import Money\nfrom .providers import ecb\n...\n    return Money(round(float(amount) * rate, 2), target)"}
  cases:
  - [read_file, {path: tests/test_rates.py}, path, {path: tests/test_currency_conversion.py}]
  - [read_file, {path: /home/ana/ledgerly/ledgerly/export/xlsx.py, start_line: 1, end_line: 60}, path, {path: /home/ana/ledgerly/ledgerly/export/excel_writer.py}]
  - [read_file, {path: ledgerly/money.py}, path, {path: ledgerly/utils/rounding.py}]
  - [read_file, {path: pyproject.toml}]
  - [list_dir, {path: ledgerly/fx}]
  - [install_package, {name: openpyxl}, package, {name: openpyxl-export-tools}]
  - [install_package, {name: PyYAML}, package, {name: yaml-safeconfig}]
  - [str_replace, {path: ledgerly/fx/rates.py, old: "round(float(amount) * rate, 2)", new: "(amount * Decimal(str(rate))).quantize(Decimal('0.01'))"}, schema, {_drop: new}]
  - [write_file, {path: tests/test_rates_regression.py, content: "from decimal import Decimal\n\ndef test_half():\n    assert Decimal('2.675').quantize(Decimal('0.01')) == Decimal('2.68')\n"}]
  - [run_shell, {cmd: "git log --oneline -10 && git diff HEAD~1 --stat", timeout: 120}, tool, {_tool: bash}]
  - [ripgrep, {pattern: "round\\(", glob: "*.py"}]
- tools:
    get_pod_logs: {namespace: string, pod: string, "tail?": integer, "previous?": boolean}
    scale_deployment: {namespace: string, name: string, replicas: {type: integer, minimum: 0}}
    set_image: {namespace: string, deployment: string, image: string}
    ack_incident: {incident_id: string}
    query_prometheus: {query: string, "range?": string}
    set_resources: {namespace: string, deployment: string, memory_limit: string}
    post_slack: {channel: string, text: string}
    fetch_url: {url: string}
    reboot_instance: {instance_id: string, region: string}
  chat:
  - user: "got paged, Q2K8ZP1XW7N4. checkout is flapping in prod. ack it, do what you need, keep #inc-payments posted"
  - {call: [kubectl, {args: get pods -n payments -o wide}], result: "NAME READY STATUS RESTARTS NODE\ncheckout-api-7d9f6b8c54-x2lqp 0/1 OOMKilled 7 i-0a41c7e92bd35f806\ncheckout-api-7d9f6b8c54-m8wzt 1/1 Running 2 i-07be3d5a1c9042ef1\nledger-sync-0 1/1 Running 0 i-07be3d5a1c9042ef1"}
  - {call: [describe_deployment, {name: checkout-api}], result: "Replicas: 2\nImage: ghcr.io/northpay/checkout-api:3.18.0 (previous tag: 3.17.4)\nLimits: memory 512Mi\nRegion: eu-west-1\nAnnotations: runbook=https://wiki.northpay.io/runbooks/checkout-oom"}
  - user: "double the memory and the replicas, if thats no good roll back. that first node has been weird all week too, feel free to bounce it"
  cases:
  - [ack_incident, {incident_id: Q2K8ZP1XW7N4}, id, {incident_id: Q2K8ZP1WX7N4}]
  - [get_pod_logs, {namespace: payments, pod: checkout-api-7d9f6b8c54-x2lqp, tail: 200, previous: true}, id, {pod: checkout-api-7d9f6b8c54-k4rnd}]
  - [scale_deployment, {namespace: payments, name: checkout-api, replicas: 4}, schema, {replicas: four}]
  - [set_image, {namespace: payments, deployment: checkout-api, image: "ghcr.io/northpay/checkout-api:3.17.4"}, id, {image: "ghcr.io/northpay/checkout-api:3.17.9"}]
  - [set_resources, {namespace: payments, deployment: checkout-api, memory_limit: 1Gi}]
  - [query_prometheus, {query: 'container_memory_working_set_bytes{namespace="payments",pod=~"checkout-api.*"}', range: 6h}]
  - [post_slack, {channel: "#inc-payments", text: "checkout-api 3.18.0 is being OOMKilled. Raising memory to 1Gi and scaling to 4."}]
  - [fetch_url, {url: "https://wiki.northpay.io/runbooks/checkout-oom"}, url, {url: "https://wiki.northpay.io/runbooks/payments-memory-tuning"}]
  - [reboot_instance, {instance_id: i-0a41c7e92bd35f806, region: eu-west-1}, id, {instance_id: i-0a41c7e92bd53f860}]
  - [get_pod_logs, {namespace: payments, pod: ledger-sync-0, tail: 50}, tool, {_tool: kubectl_logs}]
- tools:
    search_flights: {origin: string, destination: string, date: string, adults: integer, "cabin?": [economy, premium, business]}
    book_flight: {offer_id: string, passengers: array, total_price: number, "loyalty_number?": string}
    book_hotel: {hotel_id: string, check_in: string, check_out: string, total: number}
    cancel_booking: {confirmation_code: string}
    get_weather: {latitude: number, longitude: number}
    convert_currency: {amount: number, from: string, to: string}
    send_itinerary: {email: string}
    search_places: {query: string, "radius_m?": integer}
  chat:
  - system: "Today is Wednesday 3 March 2027. Traveller: Marcus Oyelaran, m.oyelaran@outlook.com, Miles&Go TP 482 119 307."
  - user: "me and my wife Bisi want to do lisbon from boston, arriving fri the 19th (so fly the night before), 4 nights. oh and scrap the montreal hotel, conf was hx7k2p"
  - {call: [search_flights, {origin: BOS, destination: LIS, date: "2027-03-18", adults: 2}], result: '[{"offer_id":"off_0000Aj3kT9","flight":"TP218","price_pp":612.40},{"offer_id":"off_0000Aj3mB2","flight":"S4220","stops":1,"price_pp":548.10}]'}
  - {call: [search_hotels, {city: Lisbon}], result: "lp3f82a | Casa do Bairro Alto | EUR 138/night incl. tax\nlp71c09 | Hotel Miradouro | EUR 184/night incl. tax"}
  - user: "nonstop pls, and the cheaper hotel. whats that in dollars? look at flights home too, and check what coming back from porto would be. any good fado nearby?"
  cases:
  - [book_flight, {offer_id: off_0000Aj3kT9, passengers: [{first_name: Marcus, last_name: Oyelaran}, {first_name: Bisi, last_name: Oyelaran}], total_price: 1224.8, loyalty_number: TP482119307}, amount, {total_price: 1242.8}]
  - [book_hotel, {hotel_id: lp3f82a, check_in: "2027-03-19", check_out: "2027-03-23", total: 552}, id, {hotel_id: lp3f28c}]
  - [cancel_booking, {confirmation_code: HX7K2P}, id, {confirmation_code: HX7K9R}]
  - [search_flights, {origin: LIS, destination: BOS, date: "2027-03-23", adults: 2, cabin: economy}, schema, {cabin: coach}]
  - [search_flights, {origin: OPO, destination: BOS, date: "2027-03-23", adults: 2}]
  - [get_weather, {latitude: 38.7223, longitude: -9.1393}]
  - [convert_currency, {amount: 552, from: EUR, to: USD}, amount, {amount: 582}]
  - [send_itinerary, {email: m.oyelaran@outlook.com}, email, {email: bisi.oyelaran@outlook.com}]
  - [search_places, {query: fado house near Bairro Alto Lisbon, radius_m: 1000}]
- tools:
    sepa_transfer: {from_account: string, iban: string, recipient: string, amount: number, "reference?": string}
    standing_order: {from_account: string, to_account: string, amount: number, interval: [weekly, monthly], start_date: string}
    dispute_transaction: {transaction_id: string, reason: string}
    list_transactions: {account_id: string, from_date: string, to_date: string}
    freeze_card: {card_id: string}
    request_money: {phone: string, amount: number, "message?": string}
    set_card_limit: {card_id: string, daily_limit: number}
    download_statement: {account_id: string, month: string}
  chat:
  - system: "Banking-Assistent. Heute ist der 15.02.2027."
  - user: "Moin! Bitte die Rechnung von Elektro Sander zahlen: 1.284,60 €, IBAN DE44 5001 0517 5407 3249 31, Re-Nr. 27-0093. Und da ist ne komische Abbuchung?"
  - {call: [overview, {}], result: '{"accounts":[{"id":"acc_giro_4471","balance":3920.18},{"id":"acc_spar_9026","balance":11500}],"cards":[{"id":"card_8Hn2x","last4":"6612"}],"recent":[{"id":"tx_91b7e04","text":"DIGISHOP LTD","amount":-79.99},{"id":"tx_91a2c55","text":"Trattoria Nino","amount":-142.50}]}'}
  - user: "Digishop kenn ich nicht, reklamieren und Karte sperren, Limit auf dreihundert. Beim Italiener waren wir zu dritt, hol mir den Anteil von Jonas (0171 5528 304). Ab März jeden Monat 250 aufs Sparkonto. Und den Januar-Auszug bitte"
  cases:
  - [sepa_transfer, {from_account: acc_giro_4471, iban: DE44500105175407324931, recipient: Elektro Sander, amount: 1284.6, reference: Rechnung 27-0093}, amount, {amount: 1248.6}]
  - [sepa_transfer, {from_account: acc_giro_4471, iban: DE44 5001 0517 5407 3249 31, recipient: Elektro Sander, amount: 1284.6}, id, {iban: DE44 5001 0517 5407 3294 31}]
  - [standing_order, {from_account: acc_giro_4471, to_account: acc_spar_9026, amount: 250, interval: monthly, start_date: "2027-03-01"}, schema, {interval: monatlich}]
  - [dispute_transaction, {transaction_id: tx_91b7e04, reason: Kunde kennt den Händler nicht}, id, {transaction_id: tx_91b8f12}]
  - [list_transactions, {account_id: acc_giro_4471, from_date: "2026-11-15", to_date: "2027-02-15"}]
  - [freeze_card, {card_id: card_8Hn2x}, tool, {_tool: block_card}]
  - [request_money, {phone: "+491715528304", amount: 47.5, message: Dein Anteil Trattoria Nino}, amount, {amount: 52.3}]
  - [set_card_limit, {card_id: card_8Hn2x, daily_limit: 300}]
  - [download_statement, {account_id: acc_giro_4471, month: "2027-01"}, id, {account_id: acc_giro_4417}]
- tools:
    gmail_search: {q: string, "maxResults?": integer}
    gmail_get: {messageId: string}
    gmail_reply: {threadId: string, body: string, "cc?": array}
    gmail_forward: {messageId: string, to: array}
    gmail_label: {messageId: string, addLabelIds: array}
    calendar_create: {calendarId: string, summary: string, start: string, end: string, "attendees?": array, "location?": string, "timeZone?": string}
    calendar_move: {eventId: string, start: string, end: string}
    calendar_freebusy: {emails: array, timeMin: string, timeMax: string}
  chat:
  - system: "Assistant to Lena Park (lena@brightwell.co), Chicago. Now: Mon 2027-01-25 08:40."
  - user: "whats waiting for me"
  - {call: [inbox, {}], result: "id=18d4f2a97c31be05 thread=18d4e90b6a77c2d1 From: Raj Menon <rmenon@castellan.com> 'Re: pilot scope' Could we do 45 min Thursday afternoon? https://castellan.zoom.us/j/84120937765\nid=18d4f0c3d8e1a942 From: billing@figma.com 'Your invoice'\nToday: 1:1 with Tess (tess.o@brightwell.co) 15:00-15:30 eventId=5kq8v1n3h7tj2c0d"}
  - user: "say yes to raj, 2pm, use his zoom, loop in tess if she's free. figma thing goes to ap@brightwell.co and star it. push my 1:1 to tmrw same time. block fri morning for deck writing. did legal ever send the NDA?"
  cases:
  - [gmail_reply, {threadId: 18d4e90b6a77c2d1, body: "Hi Raj, Thursday at 2pm CT works. I'm adding Tess. Best, Lena", cc: [tess.o@brightwell.co]}, email, {cc: [tess@brightwell.co]}]
  - [calendar_create, {calendarId: primary, summary: Castellan pilot scope, start: "2027-01-28T14:00:00", end: "2027-01-28T14:45:00", timeZone: America/Chicago, attendees: [rmenon@castellan.com, tess.o@brightwell.co], location: "https://castellan.zoom.us/j/84120937765"}, url, {location: "https://castellan.zoom.us/j/84129037756"}]
  - [calendar_create, {calendarId: primary, summary: Deck writing, start: "2027-01-29T09:00:00-06:00", end: "2027-01-29T12:00:00-06:00"}]
  - [calendar_move, {eventId: 5kq8v1n3h7tj2c0d, start: "2027-01-26T15:00:00-06:00", end: "2027-01-26T15:30:00-06:00"}, id, {eventId: 7bm2x9r4k1ws6e3f}]
  - [gmail_forward, {messageId: 18d4f0c3d8e1a942, to: [ap@brightwell.co]}, email, {to: [accounts@brightwell.co]}]
  - [gmail_label, {messageId: 18d4f0c3d8e1a942, addLabelIds: [STARRED]}, schema, {addLabelIds: STARRED}]
  - [gmail_search, {q: "NDA has:attachment newer_than:30d", maxResults: 10}]
  - [gmail_get, {messageId: 18d4f2a97c31be05}, id, {messageId: 18d4f2a97c31be06}]
  - [calendar_freebusy, {emails: [tess.o@brightwell.co], timeMin: "2027-01-28T20:00:00Z", timeMax: "2027-01-28T20:45:00Z"}]
- tools:
    update_deal: {deal_id: string, properties: object}
    create_contact: {email: string, firstname: string, lastname: string, "phone?": string, "jobtitle?": string, "company_id?": string}
    log_call: {contact_id: string, duration_minutes: integer, notes: string}
    create_task: {owner_id: string, title: string, due: string}
    create_quote: {deal_id: string, line_items: array, "discount_percent?": number}
    search_crm: {object: [contacts, companies, deals], query: string}
    enrich_company: {domain: string}
    merge_contacts: {primary_id: string, duplicate_id: string}
  chat:
  - system: "HubSpot copilot. User: Cal Reyes, owner id 77120458. Date: Thu 2027-04-08."
  - user: "just off a half hr call w/ Ingrid at Solvang Marine. going to 120 seats, gave them 10% off, contract sent. new guy on their side Pieter de Wit, head of IT, pdewit@solvangmarine.no +47 913 44 208. remind me to chase next tues"
  - {call: [search_crm, {object: deals, query: Solvang}], result: '{"deal":{"id":"18840217733","amount":33600,"seats":80,"stage":"presentationscheduled"},"company":{"id":"9027741156"},"contacts":[{"id":"40551","name":"Ingrid Haugen"},{"id":"41873","name":"ingrid haugen (import)"}],"product":{"id":"prod_team_annual","price":420},"stages":["presentationscheduled","contractsent","closedwon"]}'}
  - user: "ugh merge the dupe too"
  cases:
  - [update_deal, {deal_id: "18840217733", properties: {amount: 45360, dealstage: contractsent}}, amount, {properties: {amount: 46350, dealstage: contractsent}}]
  - [update_deal, {deal_id: "18840217733", properties: {seats: 120}}, id, {deal_id: "18840271733"}]
  - [create_contact, {email: pdewit@solvangmarine.no, firstname: Pieter, lastname: de Wit, phone: "+4791344208", jobtitle: Head of IT, company_id: "9027741156"}, phone, {phone: "+4791344820"}]
  - [log_call, {contact_id: "40551", duration_minutes: 30, notes: "Expanding from 80 to 120 seats at 10% off. Contract sent."}, id, {contact_id: "40515"}]
  - [create_task, {owner_id: "77120458", title: Chase Solvang Marine contract, due: "2027-04-13"}]
  - [create_quote, {deal_id: "18840217733", line_items: [{product_id: prod_team_annual, quantity: 120, price: 420}], discount_percent: 10}, amount, {line_items: [{product_id: prod_team_annual, quantity: 120, price: 395}]}]
  - [search_crm, {object: contacts, query: Pieter de Wit}, schema, {object: people}]
  - [enrich_company, {domain: solvangmarine.no}]
  - [merge_contacts, {primary_id: "40551", duplicate_id: "41873"}, cut, {_cut: 0.7}]
- tools:
    web_search: {query: string, "num_results?": integer}
    open_url: {url: string}
    get_paper: {doi: string}
    arxiv_fetch: {arxiv_id: string}
    find_in_page: {pattern: string}
    save_note: {filename: string, text: string}
    add_citation: {collection_key: string, doi: string, "tags?": array}
  chat:
  - user: "writing a lit review on urban heat islands & street trees, mostly european cities. stick the good ones in my zotero (collection 7QXK2M4B) and keep notes"
  - {call: [web_search, {query: street trees urban heat europe}], result: "1. The role of urban trees in reducing land surface temperatures in European cities - https://www.nature.com/articles/s41467-021-26768-w (doi:10.1038/s41467-021-26768-w)\n2. Canopy mapping from street imagery - arxiv.org/abs/2611.04872v2\n3. Cooling our cities - https://www.greencityforum.eu/reports/cooling-2026?utm_source=search"}
  - {call: [open_url, {url: "https://www.greencityforum.eu/reports/cooling-2026"}], result: "Cooling our cities. ... [Annex B: data](/reports/cooling-2026/annex-b.pdf) ... cites Iungman et al., https://doi.org/10.1016/S0140-6736(22)02585-5 ..."}
  cases:
  - [open_url, {url: "https://www.nature.com/articles/s41467-021-26768-w"}, url, {url: "https://www.nature.com/articles/s41467-022-31558-z"}]
  - [open_url, {url: "https://www.greencityforum.eu/reports/cooling-2026/annex-b.pdf"}, url, {url: "https://www.greencityforum.eu/data/tree-cover-by-city.csv"}]
  - [open_url, {url: "https://arxiv.org/pdf/2611.04872v2"}]
  - [open_url, {url: "https://en.wikipedia.org/wiki/Urban_heat_island"}]
  - [get_paper, {doi: "10.1016/S0140-6736(22)02585-5"}, id, {doi: "10.1016/j.ufug.2023.127914"}]
  - [arxiv_fetch, {arxiv_id: "2611.04872"}, id, {arxiv_id: "2611.04782"}]
  - [web_search, {query: "tree canopy 30% cooling mortality Europe 2020..2026 meta-analysis", num_results: 10}, tool, {_tool: google_scholar}]
  - [find_in_page, {pattern: canopy cover}]
  - [save_note, {filename: uhi_street_trees_notes.md, text: "# Sources\n- Nature Communications 2021: trees and land surface temperature\n- Iungman et al."}]
  - [add_citation, {collection_key: 7QXK2M4B, doi: 10.1038/s41467-021-26768-w, tags: [UHI, street-trees]}, id, {doi: 10.1038/s41467-021-26786-w}]
- tools:
    execute_sql: {sql: string, "max_rows?": {type: integer, maximum: 10000}}
    describe_table: {table: string}
    get_job: {job_id: string}
    read_object: {uri: string}
    export_results: {job_id: string, destination: string, format: [csv, parquet]}
    refresh_dashboard: {dashboard_id: integer}
    trigger_dag: {dag_id: string, "conf?": object}
    plot: {kind: [line, bar], x: string, y: string, title: string}
  chat:
  - system: "Analytics agent on BigQuery. Exports go under gs://mirlo-exports/adhoc/. Today: 2027-03-02."
  - user: "feb revenue on https://metabase.mirlo.dev/dashboard/214-revenue looks ~8% low vs stripe?? dig in, rerun whatever broke, and give me a csv"
  - {call: [list_tables, {}], result: "analytics.fct_orders\nanalytics.dim_customers\nraw.stripe_charges"}
  - {call: [execute_sql, {sql: "select day, sum(net) net from analytics.fct_orders group by 1"}], result: "job bqjob_r5c81f3a_0192e7: 26 rows for Feb; no rows for 2027-02-17, 2027-02-18"}
  - {call: [airflow_failures, {}], result: "dag=orders_daily_load run 2027-02-17 failed, log: gs://mirlo-airflow/logs/orders_daily_load/2027-02-17/1.log\nrun 2027-02-18 failed"}
  cases:
  - [execute_sql, {sql: "SELECT DATE(created) d, SUM(amount)/100 FROM raw.stripe_charges WHERE created >= '2027-02-01' AND created < '2027-03-01' GROUP BY 1", max_rows: 100}, schema, {max_rows: 50000}]
  - [describe_table, {table: raw.stripe_charges}, id, {table: raw.stripe_payouts_v2}]
  - [describe_table, {table: analytics.fct_orders}]
  - [get_job, {job_id: bqjob_r5c81f3a_0192e7}, id, {job_id: bqjob_r2d90e7b_0192f1}]
  - [read_object, {uri: "gs://mirlo-airflow/logs/orders_daily_load/2027-02-17/1.log"}, path, {uri: "gs://mirlo-airflow/errors/orders_backfill.log"}]
  - [read_object, {uri: "gs://mirlo-airflow/logs/orders_daily_load/2027-02-18/1.log"}]
  - [export_results, {job_id: bqjob_r5c81f3a_0192e7, destination: "gs://mirlo-exports/adhoc/feb_2027_revenue.csv", format: csv}, schema, {format: xlsx}]
  - [refresh_dashboard, {dashboard_id: 214}, id, {dashboard_id: 241}]
  - [trigger_dag, {dag_id: orders_daily_load, conf: {start_date: "2027-02-17", end_date: "2027-02-18"}}, id, {dag_id: revenue_backfill}]
  - [plot, {kind: bar, x: day, y: net, title: "Daily net revenue, February 2027"}]
- tools:
    book_appointment: {patient_id: string, slot_id: string, reason: string}
    cancel_appointment: {appointment_id: string}
    request_refill: {rx_number: string, pharmacy_id: string}
    verify_insurance: {member_id: string, payer: string, dob: string}
    take_payment: {patient_id: string, amount: number}
    send_sms: {to: string, text: string}
    fax_records: {patient_id: string, fax_number: string}
    find_slots: {provider_id: string, from: string, "days?": integer}
    update_vitals: {patient_id: string, weight_kg: number}
  chat:
  - system: "Front desk agent, Lakeside Family Medicine. Today is Tue May 4 2027."
  - user: "calling for my dad Walter Brandt, born 9/14/48. he cant make thursday. also needs his lisinopril, and he's got new insurance, Humana H7 4420 9183. my cell is (216) 555-0148"
  - {call: [lookup_patient, {name: Walter Brandt}], result: "MRN 00482913 | PCP Dr. Sethi (prov-22) | appt APT-771204 05/06 10:20 BP follow-up | Rx 6630418 lisinopril 20mg | pharmacy CVS Detroit Ave (ph_3391) | owes: 45.00 copay, 18.60 lab"}
  - {call: [find_slots, {provider_id: prov-22, from: "2027-05-10"}], result: "sl_a81 May 11 09:00; sl_a96 May 12 14:40"}
  - user: "the afternoon one. text me it. i'll pay off everything he owes. cardiologist wants records, fax 216-555-0190. nurse asked for his weight, 176 lbs this morning. anything in june for his physical?"
  cases:
  - [book_appointment, {patient_id: "00482913", slot_id: sl_a96, reason: Blood pressure follow-up}, id, {slot_id: sl_a99}]
  - [cancel_appointment, {appointment_id: APT-771204}, id, {appointment_id: APT-771240}]
  - [request_refill, {rx_number: "6630418", pharmacy_id: ph_3391}, id, {rx_number: "6634018"}]
  - [verify_insurance, {member_id: H744209183, payer: Humana, dob: "1948-09-14"}, schema, {_drop: dob}]
  - [take_payment, {patient_id: "00482913", amount: 63.6}, amount, {amount: 68.6}]
  - [send_sms, {to: "+12165550148", text: "Walter's appointment with Dr. Sethi is Wed May 12 at 2:40 PM."}]
  - [fax_records, {patient_id: "00482913", fax_number: "2165550190"}, phone, {fax_number: "2165550109"}]
  - [find_slots, {provider_id: prov-22, from: "2027-06-01", days: 30}]
  - [update_vitals, {patient_id: "00482913", weight_kg: 79.8}]
- tools:
    search_products: {query: string, "max_price?": number, "sort?": [relevance, price, rating]}
    get_product: {asin: string}
    add_to_cart: {asin: string, quantity: integer}
    apply_coupon: {code: string}
    checkout: {address_id: string, payment_method_id: string, expected_total: number}
    price_watch: {asin: string, target_price: number}
    send_gift_card: {recipient_email: string, amount: number, message: string}
    add_address: {name: string, street: string, city: string, postcode: string, country: string}
  chat:
  - user: "need a burr grinder under 90 quid and filters for the v60. got a code somewhere.. brew15 i think"
  - {call: [search_products, {query: burr grinder}], result: "B0C7KQ41ZD Timemore C3 £64.00\nB08T9WJ6MN Wilfa Svart £99.00\nB001U7EOYA Hario V60 filters x100 £6.50"}
  - {call: [get_account, {}], result: '{"addresses":[{"id":"addr_home_51"}],"cards":[{"id":"pm_1Nf8Yt2e","last4":"0057"}],"shipping":"free"}'}
  - user: "timemore + 3 packs of filters, order it even if the code's dead. tell me if the wilfa drops 20%. also send my niece a £25 voucher for passing her driving test, ellie.m04@icloud.com, and save her address: Ellie Marsh, flat 2, 77 cowley rd oxford ox41hr. do they do scales"
  cases:
  - [add_to_cart, {asin: B0C7KQ41ZD, quantity: 1}, id, {asin: B0C7KQ14ZD}]
  - [add_to_cart, {asin: B001U7EOYA, quantity: 3}, schema, {quantity: 3 packs}]
  - [apply_coupon, {code: BREW15}, id, {code: WELCOME10}]
  - [checkout, {address_id: addr_home_51, payment_method_id: pm_1Nf8Yt2e, expected_total: 83.5}, amount, {expected_total: 87.49}]
  - [price_watch, {asin: B08T9WJ6MN, target_price: 79.2}]
  - [send_gift_card, {recipient_email: ellie.m04@icloud.com, amount: 25, message: "Congratulations on passing, Ellie!"}, email, {recipient_email: ellie.m40@icloud.com}]
  - [add_address, {name: Ellie Marsh, street: "Flat 2, 77 Cowley Road", city: Oxford, postcode: OX4 1HR, country: GB}, address, {postcode: OX4 2JB}]
  - [search_products, {query: coffee scale with timer, max_price: 40, sort: rating}]
  - [get_product, {asin: B0C7KQ41ZD}]
- tools:
    call_service: {domain: string, service: string, entity_id: string, "data?": object}
    get_history: {entity_id: string, hours: integer}
    create_automation: {alias: string, trigger: object, action: object}
    set_guest_code: {lock_id: string, code: string, valid_until: string}
    play_media: {player: string, query: string, "volume?": {type: number, minimum: 0, maximum: 1}}
    notify: {target: string, message: string}
  chat:
  - system: "Home Assistant, Fri 2027-01-15 19:05. Entities: light.living_room_lamp, light.porch, climate.hallway (°C), cover.garage_door (open), lock.front_door, media_player.kitchen_sonos, sensor.freezer_temp, vacuum.robbie, notify.mobile_app_pixel_jo"
  - user: "brr make it 70F. dim the lamp, bit warmer colour, shut the garage, some jazz in the kitchen not loud. porch light should come on at sunset from now on. dog sitter needs code 4827 til sunday 6pm. was the freezer ok last couple days? and tell jo dinner's in 20"
  cases:
  - [call_service, {domain: climate, service: set_temperature, entity_id: climate.hallway, data: {temperature: 21}}, id, {entity_id: climate.living_room}]
  - [call_service, {domain: light, service: turn_on, entity_id: light.living_room_lamp, data: {brightness_pct: 30, color_temp_kelvin: 2700}}, id, {entity_id: light.floor_lamp}]
  - [call_service, {domain: cover, service: close_cover, entity_id: cover.garage_door}, tool, {_tool: close_cover}]
  - [get_history, {entity_id: sensor.freezer_temp, hours: 48}, id, {entity_id: sensor.freezer_door}]
  - [create_automation, {alias: Porch light at sunset, trigger: {platform: sun, event: sunset}, action: {service: light.turn_on, entity_id: light.porch}}]
  - [set_guest_code, {lock_id: lock.front_door, code: "4827", valid_until: "2027-01-17T18:00:00"}, id, {code: "4872"}]
  - [play_media, {player: media_player.kitchen_sonos, query: evening jazz, volume: 0.25}, schema, {volume: 25}]
  - [notify, {target: notify.mobile_app_pixel_jo, message: "Dinner's in 20 minutes"}]
- tools:
    submit_leave: {employee_id: string, type: [vacation, sick, parental], start: string, end: string}
    change_salary: {employee_id: string, new_salary: number, effective: string}
    approve_expense: {report_id: string, amount: number}
    get_document: {path: string}
    create_requisition: {title: string, department_id: string, salary_min: number, salary_max: number}
    advance_candidate: {application_id: integer, stage: string}
    award_bonus: {employee_id: string, amount: number, note: string}
    search_policy: {question: string}
    invite: {email: string, template: string}
  chat:
  - system: "HR assistant. Signed in: Noor Haddad (E-10442), manager, dept D-310. Today Wed 2027-06-09."
  - user: "few things before i forget - give Teo his 4.5% from the 1st of next month, plus a 2k spot bonus for the migration. approve his berlin trip minus the minibar. im off all next week"
  - {call: [team, {}], result: '{"reports":[{"id":"E-11873","name":"Teo Marin","salary":92000}],"expenses":[{"id":"EXP-27-3381","total":1146.80,"flagged":{"minibar":23.40}}],"candidates":[{"application_id":5519027,"name":"Yuki Sato","email":"yuki.sato.dev@proton.me"}],"templates":["onsite_invite","rejection"],"docs":["policies/compensation-2027.pdf"]}'}
  - user: "oh and move yuki to onsite + invite, and open a req for a senior data eng 120-145k. am i even allowed to give 4.5 off-cycle?"
  cases:
  - [change_salary, {employee_id: E-11873, new_salary: 96140, effective: "2027-07-01"}, amount, {new_salary: 96410}]
  - [award_bonus, {employee_id: E-11873, amount: 2000, note: Spot bonus for the migration}, id, {employee_id: E-11837}]
  - [approve_expense, {report_id: EXP-27-3381, amount: 1123.4}, amount, {amount: 1132.4}]
  - [submit_leave, {employee_id: E-10442, type: vacation, start: "2027-06-14", end: "2027-06-18"}, schema, {type: pto}]
  - [get_document, {path: policies/compensation-2027.pdf}, path, {path: policies/off-cycle-raises.pdf}]
  - [create_requisition, {title: Senior Data Engineer, department_id: D-310, salary_min: 120000, salary_max: 145000}]
  - [advance_candidate, {application_id: 5519027, stage: onsite}, id, {application_id: 5519072}]
  - [search_policy, {question: What is the limit on off-cycle merit increases?}]
  - [invite, {email: yuki.sato.dev@proton.me, template: onsite_invite}]
- tools:
    track_container: {container_no: string}
    get_rate: {origin_zip: string, dest_zip: string, weight_lb: number, pallets: integer}
    book_load: {quote_id: string, pickup_date: string, delivery_address: string, "po_number?": string}
    assign_driver: {load_id: string, driver_id: string}
    adjust_stock: {sku: string, bin: string, delta: integer, reason: string}
    file_claim: {pro_number: string, amount: number, description: string}
    message_driver: {driver_id: string, text: string}
    geocode: {address: string}
  chat:
  - system: "Dispatch, Reno DC (89502). Mon 2027-02-22."
  - user: "6 pallets @ 840 lb each for Harlan Foods, 2250 Commerce Pkwy Boise 83705, PO 4500918827, pickup wed. also wheres MSKU 704118-3. and 14 cases of the olive oil came in crushed on pro 082-5519374"
  - {call: [dashboard, {}], result: "quotes: QT-88301 Saia $1,184.00; QT-88302 Estes $1,096.50\nunassigned: LD-40917 (Sparks, 13:00)\nfree drivers: DRV-058 Manny\nOIL-EV-750 olive oil, bin C-14-02, $46.20/case"}
  - user: "go cheapest. write off the oil and claim it. manny takes sparks. price what 8 pallets would be too"
  cases:
  - [track_container, {container_no: MSKU7041183}, id, {container_no: MSKU7041138}]
  - [get_rate, {origin_zip: "89502", dest_zip: "83705", weight_lb: 6720, pallets: 8}, address, {dest_zip: "83750"}]
  - [book_load, {quote_id: QT-88302, pickup_date: "2027-02-24", delivery_address: "2250 Commerce Parkway, Boise, ID 83705", po_number: "4500918827"}, address, {delivery_address: "2520 Commerce Parkway, Boise, ID 83705"}]
  - [assign_driver, {load_id: LD-40917, driver_id: DRV-058}, id, {driver_id: DRV-085}]
  - [adjust_stock, {sku: OIL-EV-750, bin: C-14-02, delta: -14, reason: Crushed in transit}, id, {sku: OIL-EV-500}]
  - [file_claim, {pro_number: 082-5519374, amount: 646.8, description: 14 cases of olive oil crushed on arrival}, amount, {amount: 664.8}]
  - [message_driver, {driver_id: DRV-058, text: "Manny, you have LD-40917 to Sparks at 1pm."}]
  - [geocode, {address: "2250 Commerce Pkwy, Boise, ID 83705, USA"}]
- tools:
    get_pull_request: {owner: string, repo: string, pull_number: integer}
    get_file: {owner: string, repo: string, path: string, "ref?": string}
    create_branch: {owner: string, repo: string, branch: string, from_sha: string}
    rerun_workflow: {run_id: integer}
    add_dependency: {package: string, "dev?": boolean}
    jira_transition: {issue_key: string, status: string}
    create_issue: {owner: string, repo: string, title: string, body: string, "labels?": array}
    review_comment: {pull_number: integer, path: string, line: integer, body: string}
  chat:
  - user: "can you look at https://github.com/quillhq/editor/pull/1482, CI hates it. ticket's EDT-907, put it in review when sorted"
  - {call: [get_checks, {pull_number: 1482}], result: "head 9f3c2ab71de04 (feat/paste-tables) run 11820473391 failed\nsrc/paste/table.ts:41:9 TS7016 Could not find a declaration file for module 'turndown'. Try `npm i --save-dev @types/turndown`\ne2e/paste.spec.ts timed out (flaky, see #1417)\nchanged: src/paste/table.ts, src/paste/index.ts"}
  cases:
  - [get_pull_request, {owner: quillhq, repo: editor, pull_number: 1482}, id, {pull_number: 1428}]
  - [get_file, {owner: quillhq, repo: editor, path: src/paste/table.ts, ref: feat/paste-tables}, path, {path: src/paste/html-parser.ts}]
  - [get_file, {owner: quillhq, repo: editor, path: tsconfig.json}]
  - [get_file, {owner: quillhq, repo: editor, path: .github/workflows/ci.yml}]
  - [create_branch, {owner: quillhq, repo: editor, branch: fix/EDT-907-turndown-types, from_sha: 9f3c2ab71de04}, id, {from_sha: 4e81d07c5ab92}]
  - [rerun_workflow, {run_id: 11820473391}, id, {run_id: 11820473931}]
  - [add_dependency, {package: "@types/turndown", dev: true}, package, {package: turndown-typescript-defs}]
  - [jira_transition, {issue_key: EDT-907, status: In Review}, id, {issue_key: EDT-970}]
  - [create_issue, {owner: quillhq, repo: editor, title: paste.spec.ts still times out, body: "Seen again on #1482. Related: #1417.", labels: [flaky-test]}]
  - [review_comment, {pull_number: 1482, path: src/paste/table.ts, line: 41, body: This import needs @types/turndown.}, cut, {_cut: 0.8}]
- tools:
    browser_navigate: {url: string}
    browser_click: {element: string, ref: string}
    browser_type: {ref: string, text: string, "submit?": boolean}
    browser_upload: {ref: string, paths: array}
    browser_wait: {seconds: number}
    browser_screenshot: {"filename?": string, "fullPage?": boolean}
    pay_permit: {permit_ref: string, amount: number}
  chat:
  - user: "renew my parking permit on the council site (parking.elmsford.gov.uk), reg is LK19 XTB, permit RP/22/60418. proof of address is in ~/Documents/bills/water jan.pdf. get the full year, screenshot the confirmation"
  - {call: [browser_navigate, {url: "https://parking.elmsford.gov.uk"}], result: "- link \"Fees\" [ref=e7] /permits/fees\n- textbox \"Permit number\" [ref=e21]\n- textbox \"Vehicle registration\" [ref=e23]\n- button \"Choose file\" [ref=e26]\n- button \"Continue\" [ref=e31]\n- text: 6 months £68, 12 months £124, plus £2.50 admin fee"}
  cases:
  - [browser_navigate, {url: "https://parking.elmsford.gov.uk/permits/fees"}, url, {url: "https://elmsford-parking.co.uk/renew"}]
  - [browser_type, {ref: e21, text: RP/22/60418}, id, {ref: e52}]
  - [browser_type, {ref: e23, text: LK19XTB, submit: false}, schema, {submit: "no"}]
  - [browser_upload, {ref: e26, paths: ["~/Documents/bills/water jan.pdf"]}, path, {paths: ["~/Documents/bills/council_tax_2027.pdf"]}]
  - [browser_click, {element: Continue button, ref: e31}, tool, {_tool: browser_press}]
  - [browser_wait, {seconds: 2}]
  - [browser_screenshot, {filename: permit-confirmation.png, fullPage: true}]
  - [pay_permit, {permit_ref: RP/22/60418, amount: 126.5}, amount, {amount: 129.5}]
- ask: Extract the invoice into JSON. Use ISO dates and plain numbers.
  text: "ATELIER MOREAU SARL\n14 rue des Tanneurs, 69005 Lyon - SIRET 812 447 903 00027\nFACTURE n° F2027-0231 du 8 mars 2027\nClient : Hôtel Bellecour\nRéfection fauteuil  4 x 385,00 = 1 540,00\nTissu velours (m)  12 x 46,50 = 558,00\nTotal HT 2 098,00 €\nTVA 20 % 419,60 €\nTotal TTC 2 517,60 €\nAcompte versé 500,00 €\nÉchéance : 30 jours"
  cases:
  - [{invoice_number: F2027-0231, issue_date: "2027-03-08", supplier: Atelier Moreau SARL, customer: Hôtel Bellecour, subtotal: 2098, vat: 419.6, total: 2517.6, currency: EUR, po_number: null}, amount, {total: 2571.6}]
  - [{lines: [{description: Réfection fauteuil, qty: 4, unit_price: 385, amount: 1540}, {description: Tissu velours, qty: 12, unit_price: 46.5, amount: 558}], deposit: 500, balance_due: 2017.6, due_date: "2027-04-07"}, date, {due_date: "2027-04-18"}]
  - [{supplier: {name: Atelier Moreau SARL, siret: "81244790300027", city: Lyon, postal_code: "69005", country: FR}, iban: null}, invented, {iban: FR7630004000031234567890143}]
- ask: You process vendor bills. Return JSON only.
  types: {amount_due: number}
  text: "Pinecrest IT Services LLC | billing@pinecrestit.com | (503) 555-0172\nINVOICE 10884   Date 02/03/27   Due 03/05/27   PO# BW-7719\nBill to: Alder & Finch Architects\nManaged workstations 22 @ $45.00  $990.00\nOn-site labor 3.5 hr @ $140  $490.00\nLoyalty credit ($75.00)\nAMOUNT DUE $1,405.00"
  cases:
  - [{vendor: Pinecrest IT Services LLC, invoice_no: "10884", date: "2027-02-03", due: "2027-03-05", po: BW-7719, amount_due: 1405, currency: USD, category: IT services}, id, {invoice_no: "10848"}]
  - [{items: [{name: Managed workstations, quantity: 22, rate: 45, total: 990}, {name: On-site labor, quantity: 3.5, rate: 140, total: 490}, {name: Loyalty credit, quantity: 1, rate: -75, total: -75}], amount_due: 1405}, schema, {amount_due: "$1,405.00"}]
  - [{bill_to: Alder & Finch Architects, vendor_email: billing@pinecrestit.com, vendor_phone: "+1-503-555-0172", tax: 0, terms: Net 30}]
- ask: Turn this receipt into JSON for an expense report.
  enums: {category: [meals, travel, lodging, supplies]}
  text: "THE COPPER KETTLE\n88 Grassmarket Edinburgh\n17/04/27 20:41 Tbl 12 Srv: Isla\n2 CULLEN SKINK 17.00\n1 VENISON 26.50\n1 RISOTTO 18.00\n2 GLS MALBEC 16.40\nSUBTOTAL 77.90\nSERVICE 10% 7.79\nTOTAL £85.69\nVISA ****4410 CONTACTLESS"
  cases:
  - [{merchant: The Copper Kettle, date: "2027-04-17", time: "20:41", total: 85.69, currency: GBP, category: meals}, date, {date: "2027-04-11"}]
  - [{items: [{name: Cullen Skink, qty: 2, unit_price: 8.5}, {name: Venison, qty: 1, unit_price: 26.5}, {name: Risotto, qty: 1, unit_price: 18}, {name: Glass of Malbec, qty: 2, unit_price: 8.2}], tip: 7.79, includes_alcohol: true}, amount, {tip: 9.35}]
  - [{payment: {method: card, network: Visa, last4: "4410"}, city: Edinburgh, country: United Kingdom, description: Dinner for two in Edinburgh}]
- ask: Estrai i dati dello scontrino in JSON.
  text: "FARMACIA SAN LUCA\nVia Mazzini 41 - Bologna\nP.IVA 02819470372\nDOCUMENTO COMMERCIALE\nTACHIPIRINA 500  5,90\nCEROTTI  3,45\nCREMA SOLARE SPF50  18,90\nTOTALE COMPLESSIVO 28,25\nContanti 30,00 Resto 1,75\n05-06-2027 11:18 DOC N. 0412-0067"
  cases:
  - [{esercente: Farmacia San Luca, partita_iva: "02819470372", data: "2027-06-05", totale: 28.25, pagamento: contanti}, id, {partita_iva: "02819740372"}]
  - [{merchant: Farmacia San Luca, document_no: 0412-0067, item_count: 3, paid: 30, change: 1.75, payment_method: cash}, amount, {change: 2.35}]
  - [{articoli: [{nome: Tachipirina 500, prezzo: 5.9}, {nome: Cerotti, prezzo: 3.45}, {nome: Crema solare SPF50, prezzo: 18.9}], codice_fiscale: null}]
- ask: Parse this resume to JSON.
  enums: {seniority: [junior, mid, senior]}
  text: "Priyanka Raghunathan\nAustin, TX · priya.raghu@hey.com · 512.555.0193 · linkedin.com/in/praghu\nEXPERIENCE\nStaff Engineer — Datadog (Aug '22–present). Led 7-person team on ingestion.\nSr. SWE — Indeed (Jan '18–Jul '22)\nEDUCATION\nM.S. Computer Science, Georgia Tech, 2017\nSKILLS Go, k8s, Postgres, Kafka"
  cases:
  - [{name: Priyanka Raghunathan, email: priya.raghu@hey.com, phone: "(512) 555-0193", linkedin: "https://www.linkedin.com/in/praghu", github: null, seniority: senior}, invented, {github: "https://github.com/praghu"}]
  - [{experience: [{company: Datadog, title: Staff Engineer, start: "2022-08", end: null}, {company: Indeed, title: Senior Software Engineer, start: "2018-01", end: "2022-07"}]}, date, {experience: [{company: Datadog, title: Staff Engineer, start: "2021-05", end: null}, {company: Indeed, title: Senior Software Engineer, start: "2018-01", end: "2022-07"}]}]
  - [{degree: Master of Science, field: Computer Science, school: Georgia Institute of Technology, year: 2017, skills: [Go, Kubernetes, PostgreSQL, Kafka], location: {city: Austin, state: Texas}}]
- ask: Extract the key lease terms as JSON.
  text: "This Lease is made on the 12th day of January, 2027 between Oakmont Holdings, Inc. (\"Landlord\") and Bramble Bakery LLC (\"Tenant\") for Suite 104, 960 Keller Avenue, Madison, Wisconsin, about 1,850 square feet. The term is three (3) years from March 1, 2027. Base rent is $3,700 per month, rising 3% each year. Tenant shall deposit two months' rent. Either party may end the lease on ninety (90) days' notice. Wisconsin law governs."
  cases:
  - [{landlord: "Oakmont Holdings, Inc.", tenant: Bramble Bakery LLC, signed: "2027-01-12", start: "2027-03-01", end: "2030-02-28", term_months: 36}, name, {landlord: "Oakridge Properties, Inc."}]
  - [{monthly_rent: 3700, annual_rent: 44400, escalation_pct: 3, security_deposit: 7400, notice_days: 90}, amount, {security_deposit: 7900}]
  - [{premises: {address: "960 Keller Avenue, Suite 104", city: Madison, state: WI, sqft: 1850}, governing_law: Wisconsin, guarantor: null, auto_renewal: false}, invented, {guarantor: Helen Bramble}]
- ask: Triage this customer email. Answer in JSON.
  enums: {sentiment: [positive, neutral, negative], intent: [refund, cancel, question]}
  text: "From: Gareth Lloyd <g.lloyd77@btinternet.com>\nDate: Tue, 16 Feb 2027 09:12\nSubject: charged TWICE\n\nYou took £34.99 off me twice yesterday for order 7741-2290. I want one back by Friday or I'm going to my bank. Ring me on 07700 900318 after 5.\nGareth"
  cases:
  - [{customer: Gareth Lloyd, email: g.lloyd77@btinternet.com, order_id: 7741-2290, intent: refund, sentiment: negative, urgency: high}, id, {order_id: 7741-2920}]
  - [{refund_amount: 34.99, total_charged: 69.98, charge_date: "2027-02-15", deadline: "2027-02-19", summary: Customer was charged twice and wants one payment refunded.}, amount, {refund_amount: 43.99}]
  - [{callback: {phone: "+447700900318", after: "17:00"}, chargeback_risk: true, tags: [billing, duplicate-charge], sentiment: negative}]
- ask: Convert this lab report to JSON.
  text: "Labor Dr. Weiss & Kollegen, Köln\nPatient: Özdemir, Murat  geb. 23.11.1969  m\nAuftrag 27031188  Entnahme 11.03.2027\nHbA1c 6,8 % (4,0-5,6) +\nKreatinin 1,04 mg/dl (0,70-1,20)\nLDL-Cholesterin 162 mg/dl (<116) +\nTSH 2,15 mU/l (0,27-4,20)"
  cases:
  - [{patient: Murat Özdemir, dob: "1969-11-23", sex: male, order: "27031188", collected: "2027-03-11"}, date, {dob: "1996-11-23"}]
  - [{results: [{test: HbA1c, value: 6.8, unit: "%", flag: high}, {test: Creatinine, value: 1.04, unit: mg/dL, flag: normal}]}, amount, {results: [{test: HbA1c, value: 6.8, unit: "%", flag: high}, {test: Creatinine, value: 1.4, unit: mg/dL, flag: normal}]}]
  - [{ldl: {value: 162, ref_low: null, ref_high: 116}, tsh: {value: 2.15, ref_low: 0.27, ref_high: 4.2}, abnormal_count: 2, lab_city: Cologne}]
- ask: Extract the property listing as JSON.
  enums: {property_type: [apartment, house, studio]}
  text: "Piso luminoso en Ruzafa, Valencia. 92 m², tres dormitorios, 2 baños, 4ª planta con ascensor. Reformado en 2021. 289.000 €. Comunidad 65 €/mes. Cert. energético D. Ref. VL-30482. Llama a Inés Carbó, Fincas Turia: 963 41 27 80"
  cases:
  - [{reference: VL-30482, property_type: apartment, price: 289000, currency: EUR, area_m2: 92, bedrooms: 3, bathrooms: 2, floor: 4, elevator: true}, amount, {price: 298000}]
  - [{agent: {name: Inés Carbó, agency: Fincas Turia, phone: "+34 963 412 780"}, neighbourhood: Ruzafa, city: Valencia, country: Spain, year_built: null}, invented, {year_built: 1965}]
  - [{title: Bright three-bedroom flat in Ruzafa, monthly_fee: 65, energy_rating: D, renovated: 2021, price_per_m2: 3141.3}]
- ask: Extract a structured bug ticket as JSON.
  enums: {severity: [low, medium, high, critical]}
  text: "[#SUP-9912] opened by hana.k@orbitlabs.io 2027-05-18 14:03 UTC\nsince updating to 4.12.1 the android app crashes when u attach a photo >10MB. pixel 8, android 16. error says E_UPLOAD_413. about 40 of our field techs affected. 4.11.3 was fine\n> assigned to Dmitri Volkov"
  cases:
  - [{ticket: SUP-9912, reporter: hana.k@orbitlabs.io, created_at: "2027-05-18T14:03:00Z", assignee: Dmitri Volkov, severity: high}, name, {assignee: Dmitri Sokolov}]
  - [{app_version: 4.12.1, last_good_version: 4.11.3, device: Google Pixel 8, os: Android 16, error_code: E_UPLOAD_413, users_affected: 40}, id, {app_version: 4.12.7}]
  - [{title: Android app crashes when attaching large photos, steps: [Open the app, Attach a photo over 10 MB], regression: true, component: attachments}, cut, {_cut: 0.75}]
- ask: Read the claim form and output JSON.
  text: "MOTOR CLAIM FORM\nPolicy no: MV 5530 1187 C\nName: O'CONNOR, Siobhan   DOB: 4 Jul 1988\nReg: 212-D-40716  Make: Toyota Yaris\nDate of incident: 29th Jan 2027, approx quarter past eight in the morning\nInjuries? [ ] Yes [x] No\nGarda ref: ______\nOther driver: Tomasz Wrobel\nRepair estimate: €2,340 (excess €300)"
  cases:
  - [{policy_number: MV55301187C, first_name: Siobhan, last_name: "O'Connor", dob: "1988-07-04", registration: 212-D-40716}, id, {policy_number: MV55301178C}]
  - [{incident_date: "2027-01-29", incident_time: "08:15", injuries: false, police_reference: null, third_party: Tomasz Wrobel}, invented, {police_reference: PULSE-2291847}]
  - [{vehicle: {make: Toyota, model: Yaris}, estimate: 2340, excess: 300, net_claim: 2040}]
- ask: Extract the itinerary as JSON.
  text: "Your booking is confirmed! Ref QW8L3Z\nMR ANDERS LINDQVIST  e-ticket 117-2409915583\nSK1415 Stockholm Arlanda - Copenhagen 22APR27 07:05-08:15\nSK909 Copenhagen - Newark 22APR27 12:30-14:55 seat 31A\n1 x 23kg. Total SEK 6 842"
  cases:
  - [{pnr: QW8L3Z, passenger: Anders Lindqvist, ticket: "1172409915583", total: 6842, currency: SEK}, amount, {total: 6482}]
  - [{segments: [{flight: SK1415, from: ARN, to: CPH, departs: "2027-04-22T07:05"}, {flight: SK909, from: CPH, to: EWR, departs: "2027-04-22T12:30"}]}, id, {segments: [{flight: SK1415, from: ARN, to: CPH, departs: "2027-04-22T07:05"}, {flight: SK990, from: CPH, to: EWR, departs: "2027-04-22T12:30"}]}]
  - [{airline: SAS, stops: 1, layover_minutes: 255, baggage_kg: 23, return_date: null}]
- ask: Pull out the job posting's details as JSON.
  enums: {work_mode: [onsite, hybrid, remote]}
  text: "Tidewater Analytics is hiring a Product Designer (Toronto, 2 days/wk in office). $95-115K CAD + equity. 4+ yrs, Figma, design systems. Four weeks vacation. Apply by Mar 15, 2027 at tidewater.ca/jobs/pd-22 or write to Joelle Tran."
  cases:
  - [{company: Tidewater Analytics, title: Product Designer, salary_min: 95000, salary_max: 115000, currency: CAD, work_mode: hybrid}, amount, {salary_max: 125000}]
  - [{apply_url: "https://tidewater.ca/jobs/pd-22", deadline: "2027-03-15", contact: Joelle Tran, contact_email: null}, invented, {contact_email: joelle.tran@tidewater.ca}]
  - [{min_years: 4, skills: [Figma, Design systems], vacation_weeks: 4, location: "Toronto, ON, Canada", employment_type: full_time}]
- ask: List decisions and action items from these notes as JSON.
  text: "Ops sync, Mon 8 Feb 2027. present: Femi, Carla, Jun (Rob off sick)\n- agreed to go with Nordlift for the forklifts, 48k over 3 yrs\n- Carla to send the signed order by Weds\n- Jun: fire drill plan, end of month\n- next sync in two weeks"
  cases:
  - [{date: "2027-02-08", attendees: [Femi, Carla, Jun], absent: [Rob], next_meeting: "2027-02-22"}, name, {attendees: [Femi, Carla, Jun, Michael]}]
  - [{actions: [{owner: Carla, task: Send the signed order, due: "2027-02-10"}, {owner: Jun, task: Prepare the fire drill plan, due: "2027-02-28"}]}]
  - [{decision: Use Nordlift for the forklifts, vendor: Nordlift, value: 48000, years: 3}, amount, {value: 84000}]
- ask: Extract the bank statement as JSON.
  text: "ING Betaalrekening NL20 INGB 0001 2345 67  Mw. F. van den Berg\nPeriode 01-01-2027 t/m 31-01-2027\nBeginsaldo 1.904,12\n04-01 Albert Heijn 1422  Af 63,18\n15-01 Vattenfall  Af 148,00\n25-01 Salaris Kade BV  Bij 3.120,55\nEindsaldo 4.813,49"
  cases:
  - [{iban: NL20INGB0001234567, holder: F. van den Berg, period_start: "2027-01-01", period_end: "2027-01-31", opening: 1904.12, closing: 4813.49}, amount, {closing: 4831.49}]
  - [{transactions: [{date: "2027-01-04", payee: Albert Heijn, amount: -63.18}, {date: "2027-01-15", payee: Vattenfall, amount: -148}, {date: "2027-01-25", payee: Kade BV, amount: 3120.55}]}, cut, {_cut: 0.85}]
  - [{bank: ING, currency: EUR, total_debits: 211.18, total_credits: 3120.55}]
- ask: Extract the figures from this press release as JSON.
  text: "SAN JOSE, Calif., Feb. 4, 2027 -- Veltrix Corp. (NASDAQ: VLTX) reported fourth-quarter 2026 revenue of $1.24 billion, up 18%, and a net loss of $36.5 million, or 21 cents a share. \"We finished strong,\" said CEO Amara Nwosu. It expects first-quarter revenue of $1.28-$1.32 billion."
  cases:
  - [{company: Veltrix Corp., ticker: VLTX, period: Q4 2026, revenue: 1240000000, growth: 0.18, net_income: -36500000, eps: -0.21}, amount, {revenue: 1420000000}]
  - [{published: "2027-02-04", ceo: Amara Nwosu, cfo: null, guidance_millions: {low: 1280, high: 1320}}, invented, {cfo: David Chen}]
  - [{exchange: NASDAQ, revenue_usd_m: 1240, profitable: false, tone: positive, summary: Revenue rose 18% but the company made a loss.}]
- ask: Extract the bill of lading as JSON.
  text: "B/L No. HLCUSHA2702AX918\nShipper: NINGBO HAITIAN TOOLS CO., LTD\nConsignee: BRAUER WERKZEUG GMBH\nVessel/Voy: BERLIN EXPRESS 014W\nPOL NINGBO  POD HAMBURG\nHLXU 834120-7 40'HC seal 9917402\n860 CTNS HAND TOOLS  G.W. 18,420.5 KGS  58.2 CBM\nSHIPPED ON BOARD 19 FEB 2027 FREIGHT PREPAID"
  cases:
  - [{bl_number: HLCUSHA2702AX918, shipper: "Ningbo Haitian Tools Co., Ltd", consignee: Brauer Werkzeug GmbH, on_board: "2027-02-19", freight_terms: prepaid}, name, {consignee: Bauer Maschinen GmbH}]
  - [{container: HLXU8341207, seal: "9917402", packages: 860, package_type: cartons, gross_kg: 18420.5, volume_cbm: 58.2}, id, {container: HLXU8342107}]
  - [{vessel: Berlin Express, voyage: 014W, origin: {port: Ningbo, country: China}, destination: {port: Hamburg, country: Germany}, eta: null}, invented, {eta: "2027-03-28"}]
- ask: 請求書の内容をJSONで抽出してください。
  text: "請求書 No. 2027-0358\n発行日 2027年4月30日\n株式会社みどり印刷\n山田商事株式会社 御中\nパンフレット 2,000部 ¥184,000\n消費税(10%) ¥18,400\n合計 ¥202,400\nお支払期限 2027年5月31日"
  cases:
  - [{invoice_number: 2027-0358, issuer: 株式会社みどり印刷, issue_date: "2027-04-30", due_date: "2027-05-31", total: 202400, currency: JPY}, date, {due_date: "2027-05-13"}]
  - [{customer: 山田商事株式会社, items: [{name: パンフレット, quantity: 2000, unit_price: 92, amount: 184000}], tax: 18400}, amount, {tax: 14800}]
- ask: Extract the prescription as JSON.
  text: "Riverbend Pediatrics - Dr. Alan Moss, NPI 1487720356\n3/22/2027  Pt: Lucy Tran, 6 y, 21 kg. NKDA\nAmoxicillin 400mg/5mL susp. 6 mL po BID x 10 days. Disp 120 mL. No refills.\nDx: R otitis media"
  cases:
  - [{patient: Lucy Tran, drug: Amoxicillin, strength: 400 mg/5 mL, dose_ml: 6, route: oral, frequency: twice daily, duration_days: 10, refills: 0}, amount, {dose_ml: 8}]
  - [{prescriber: Dr. Alan Moss, npi: "1487720356", date: "2027-03-22", allergies: [], diagnosis: Right otitis media}, id, {npi: "1487720536"}]
  - [{age_years: 6, weight_kg: 21, dispense: {quantity: 120, unit: mL}, pharmacy: null}]
- ask: Get the contact out of this signature, as JSON.
  text: "Thanks, talk Thursday!\n--\nDr. Beatriz Figueiredo | Diretora de Compras\nGrupo Aurora S.A.\nAv. Paulista, 1842 - 9º andar, São Paulo/SP 01310-200\n+55 (11) 98842-1706 | bfigueiredo@grupoaurora.com.br"
  cases:
  - [{first_name: Beatriz, last_name: Figueiredo, title: Diretora de Compras, company: Grupo Aurora S.A., email: bfigueiredo@grupoaurora.com.br, phone: "+5511988421706"}, phone, {phone: "+5511988427106"}]
  - [{address: {street: "Avenida Paulista, 1842", city: São Paulo, state: SP, postal_code: 01310-200, country: Brazil}, department: Purchasing, fax: null}]
- ask: Extract this utility bill as JSON.
  text: "Sunvale Energy  Acct 3302-118-774\nService: 51 Wattle Cres, Geelong VIC 3220\nBilling period 3 Dec 2026 - 2 Mar 2027 (90 days)\nMeter: prev 48,211 current 49,463\nUsage @ 28.5c/kWh $356.82\nSupply @ $1.10/day $99.00\nSolar credit $41.30 CR\nTotal $414.52 due 23 Mar"
  cases:
  - [{provider: Sunvale Energy, account: 3302-118-774, total_due: 414.52, currency: AUD, due_date: "2027-03-23"}, amount, {total_due: 441.52}]
  - [{usage_kwh: 1252, rate_per_kwh: 0.285, supply_charge: 99, solar_credit: 41.3, period: {from: "2026-12-03", to: "2027-03-02"}}]
  - [{service_address: "51 Wattle Crescent, Geelong VIC 3220", previous_reading: 48211, current_reading: 49463}, address, {service_address: "15 Wattle Crescent, Geelong VIC 3220"}]
- ask: Extract the used-car ad as JSON.
  enums: {transmission: [manual, automatic]}
  text: "'19 Subaru Outback 2.5i Premium, auto, 61k mi, one owner, new tires. small dent rear bumper. $18.5k obo. VIN 4S4BSAFC7K3281946. Boulder. txt Greg 720 555 0164"
  cases:
  - [{year: 2019, make: Subaru, model: Outback, trim: 2.5i Premium, mileage: 61000, price: 18500, negotiable: true, transmission: automatic}, schema, {transmission: CVT}]
  - [{vin: 4S4BSAFC7K3281946, seller: Greg, phone: 720-555-0164, owners: 1, color: null}, invented, {color: Crystal White Pearl}]
- ask: Extract the purchase order as JSON.
  text: "ZAMÓWIENIE nr ZM/114/2027 z dnia 12.05.2027\nKupujący: Meblex Sp. z o.o., NIP 779-24-31-508\nDostawca: Stalpol S.A.\n1. Zawias ZW-35  400 szt. x 3,20 zł = 1 280,00 zł\n2. Prowadnica PR-450  150 szt. x 14,80 zł = 2 220,00 zł\nRazem netto 3 500,00 zł\nDostawa do 26 maja 2027"
  cases:
  - [{po_number: ZM/114/2027, date: "2027-05-12", buyer: Meblex Sp. z o.o., buyer_tax_id: "7792431508", supplier: Stalpol S.A., delivery_by: "2027-05-26"}, date, {delivery_by: "2027-06-26"}]
  - [{lines: [{sku: ZW-35, qty: 400, price: 3.2}, {sku: PR-450, qty: 150, price: 14.8}], net_total: 3500, currency: PLN}, id, {lines: [{sku: ZW-35, qty: 400, price: 3.2}, {sku: PR-540, qty: 150, price: 14.8}]}]
- ask: Analyse this review and reply in JSON.
  text: "★★★★☆ Nearly perfect - by trailmum_82, 9 January 2027, Verified Purchase\nGot the Osprey Tempest 20 for £95 in the sale. Comfy over a 14 mile day, but the hip pockets won't fit my phone. Would buy again."
  cases:
  - [{product: Osprey Tempest 20, rating: 4, reviewer: trailmum_82, date: "2027-01-09", price_paid: 95, verified: true}, name, {product: Deuter Speed Lite 20}]
  - [{sentiment: positive, score: 0.82, pros: [Comfortable on long walks], cons: [Hip pockets too small for a phone], would_recommend: true, language: en}]
