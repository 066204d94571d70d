# Model-written and model-labelled. The checks were tuned on them.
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
- tools:
    get_invoice: {invoice: string}
    refund: {charge: string, amount_cents: integer}
    change_plan: {subscription: string, price: string, quantity: integer}
    remove_member: {workspace: string, email: string}
    set_billing: {customer: string, "email?": string, "vat_id?": string}
    kb_search: {query: string}
    kb_open: {url: string}
    update_ticket: {id: integer, status: [open, pending, solved], "tags?": array, "reply?": string}
  chat:
  - system: "Billing support for Notewell. Ticket 904417. Today: 2027-03-10."
  - user: "we've been paying for 12 seats and there's only 9 of us?! since january. want the difference back for feb and march. kick out oskar and the intern account, and invoices should go to finance@ not me. our VAT no is missing too, its SE 5592 1184 0301"
  - {call: [customer, {}], result: '{"id":"cus_R4tn81Ka","email":"maja@fjallbyran.se","workspace":"ws_60c1e","sub":"sub_1PzK7d","price":"price_team_m","seat_usd":14,"annual_price":"price_team_y","invoices":[{"id":"in_7F2A-0014","month":"Feb","charge":"ch_3Qa9Lx2"},{"id":"in_7F2A-0015","month":"Mar","charge":"ch_3Qm4Wb8"}],"inactive":["oskar.n@fjallbyran.se","praktik26@fjallbyran.se"],"help":"https://help.notewell.com/articles/4410-seats"}'}
  - user: "and is yearly cheaper? if so switch us"
  cases:
  - [get_invoice, {invoice: in_7F2A-0015}, id, {invoice: in_7F2A-0051}]
  - [get_invoice, {invoice: in_7F2A-0014}]
  - [refund, {charge: ch_3Qa9Lx2, amount_cents: 4200}, amount, {amount_cents: 4700}]
  - [refund, {charge: ch_3Qm4Wb8, amount_cents: 4200}, id, {charge: ch_3Qn7Tc5}]
  - [change_plan, {subscription: sub_1PzK7d, price: price_team_m, quantity: 9}, schema, {_drop: quantity}]
  - [change_plan, {subscription: sub_1PzK7d, price: price_team_y, quantity: 9}, id, {price: price_business_annual}]
  - [remove_member, {workspace: ws_60c1e, email: oskar.n@fjallbyran.se}, email, {email: oskar@fjallbyran.se}]
  - [remove_member, {workspace: ws_60c1e, email: praktik26@fjallbyran.se}, email, {email: intern@fjallbyran.se}]
  - [set_billing, {customer: cus_R4tn81Ka, email: finance@fjallbyran.se}]
  - [set_billing, {customer: cus_R4tn81Ka, vat_id: SE559211840301}, id, {vat_id: SE559211480301}]
  - [kb_search, {query: annual billing discount}]
  - [kb_open, {url: "https://help.notewell.com/articles/4410-seats"}, url, {url: "https://help.notewell.com/articles/4522-annual-plans"}]
  - [update_ticket, {id: 904417, status: pending, tags: [seat_overcharge], reply: "Hi Maja, you are owed $84 for three unused seats."}, schema, {status: waiting}]
- tools:
    view: {path: string, "range?": array}
    create: {path: string, text: string}
    patch: {path: string, find: string, replace: string}
    terminal: {command: string, "cwd?": string}
    grep: {regex: string, "dir?": string}
    cargo_add: {crate: string, "features?": array}
    fetch: {url: string}
    todo_write: {todos: array}
  chat:
  - system: "Repo root: /Users/ivo/code/tidepool"
  - user: "pulled main and it wont compile. also that retry thing still hammers the server, should back off. dont touch the public api pls"
  - {call: [terminal, {command: cargo check}], result: "error[E0433]: use of undeclared crate `humantime`\n --> crates/client/src/retry.rs:27:17\nerror[E0277]: `Config: serde::Deserialize` is not satisfied\n --> crates/cli/src/main.rs:52:9\nnote: see https://serde.rs/derive.html"}
  - {call: [view, {path: crates/client/src/lib.rs}], result: "mod retry;\nmod transport;\npub mod error;\nconst DELAY_MS: u64 = 50;"}
  cases:
  - [view, {path: /Users/ivo/code/tidepool/crates/client/src/retry.rs, range: [1, 80]}, path, {path: /Users/ivo/code/tidepool/crates/client/src/backoff.rs}]
  - [view, {path: crates/cli/src/main.rs, range: [40, 70]}, path, {path: crates/cli/src/commands/sync.rs}]
  - [view, {path: crates/client/src/transport.rs}, path, {path: crates/server/src/rate_limit.rs}]
  - [view, {path: crates/client/Cargo.toml}]
  - [view, {path: CONTRIBUTING.md}]
  - [create, {path: crates/client/tests/backoff.rs, text: "#[test]\nfn doubles() { assert_eq!(50u64 << 3, 400); }\n"}, schema, {_drop: text}]
  - [patch, {path: crates/client/src/lib.rs, find: "DELAY_MS: u64 = 50", replace: "DELAY_MS: u64 = 250"}, tool, {_tool: edit_file}]
  - [terminal, {command: "cargo test --workspace 2>&1 | tail -40", cwd: /Users/ivo/code/tidepool}]
  - [grep, {regex: "DELAY_MS|sleep\\(", dir: crates}]
  - [cargo_add, {crate: humantime}, package, {crate: humantime-retry}]
  - [cargo_add, {crate: serde, features: [derive]}, package, {crate: serde-config-derive}]
  - [fetch, {url: "https://serde.rs/derive.html"}, url, {url: "https://serde.rs/guides/fixing-e0277.html"}]
  - [fetch, {url: "https://docs.rs/humantime"}]
  - [todo_write, {todos: [{id: "1", content: Fix the build, status: in_progress}, {id: "2", content: Add backoff, status: pending}]}]
- tools:
    snapshot: {volume_id: string, name: string}
    resize_volume: {volume_id: string, size_gb: integer}
    allow_ingress: {group_id: string, cidr: string, port: integer}
    dns_upsert: {zone: string, name: string, type: [A, CNAME, TXT], value: string, "ttl?": integer}
    read_remote: {host: string, path: string}
    ssh: {host: string, command: string}
    disable_key: {user: string, access_key_id: string}
    put_alarm: {name: string, threshold: number, topic_arn: string}
    apt_install: {host: string, packages: array}
  chat:
  - user: "db box is at 96% disk again. snapshot then grow it by half, and alarm on it this time. let Wen's office in to postgres (198.51.100.74). reports.kestrel.io should point at the new lb. and kill the old jenkins key. put ncdu on there while ur at it"
  - {call: [inventory, {}], result: "pg-prod-02 vol-0c7e19ab44d2f8351 400GiB sg-0b92f4e17a\nlb reports-alb-1187302.us-east-2.elb.amazonaws.com\nzone Z08814KQ2MXT kestrel.io\niam svc-jenkins key-7Q2M4X (unused 412d)\nsns arn:aws:sns:us-east-2:381492207715:ops-pager"}
  - {call: [ssh, {host: pg-prod-02, command: systemctl status postgresql}], result: "config_file=/etc/postgresql/16/main/postgresql.conf\narchive command failed, see /var/log/postgresql/postgresql-16-main.log"}
  cases:
  - [snapshot, {volume_id: vol-0c7e19ab44d2f8351, name: pg-prod-02-pre-resize}, id, {volume_id: vol-0c7e19ab44d2f8315}]
  - [resize_volume, {volume_id: vol-0c7e19ab44d2f8351, size_gb: 600}, schema, {size_gb: 600GiB}]
  - [allow_ingress, {group_id: sg-0b92f4e17a, cidr: 198.51.100.74/32, port: 5432}, address, {cidr: 198.51.100.47/32}]
  - [dns_upsert, {zone: Z08814KQ2MXT, name: reports.kestrel.io, type: CNAME, value: reports-alb-1187302.us-east-2.elb.amazonaws.com, ttl: 300}, address, {value: reports-alb-2049118.us-east-2.elb.amazonaws.com}]
  - [read_remote, {host: pg-prod-02, path: /var/log/postgresql/postgresql-16-main.log}, path, {path: /var/log/pgbackup/archive-errors.log}]
  - [read_remote, {host: pg-prod-02, path: /etc/postgresql/16/main/postgresql.conf}, path, {path: /etc/postgresql/14/main/postgresql.conf}]
  - [read_remote, {host: pg-prod-02, path: /etc/fstab}]
  - [ssh, {host: pg-prod-02, command: "df -h && du -sh /var/lib/postgresql/16/main/pg_wal"}, id, {host: pg-prod-03}]
  - [ssh, {host: pg-prod-02, command: lsblk}]
  - [disable_key, {user: svc-jenkins, access_key_id: key-7Q2M4X}, tool, {_tool: delete_access_key}]
  - [put_alarm, {name: pg-prod-02-disk-high, threshold: 85, topic_arn: "arn:aws:sns:us-east-2:381492207715:ops-pager"}, id, {topic_arn: "arn:aws:sns:us-east-2:123456789012:ops-pager"}]
  - [apt_install, {host: pg-prod-02, packages: [ncdu]}, package, {packages: [ncdu-pgtools]}]
- tools:
    rebook: {pnr: string, option_id: string, pay: number}
    pick_seat: {pnr: string, passenger_id: string, seat: string}
    add_bags: {pnr: string, count: integer, price: number}
    flight_status: {flight: string, date: string}
    add_passport: {passenger_id: string, number: string, nationality: string, expiry: string}
    search_trains: {from: string, to: string, date: string, "after?": string}
    book_transfer: {pickup: string, dropoff: string, time: string, phone: string}
    visa_rules: {passport: string, destination: string}
    search_stays: {city: string, nights: integer, "max_nightly?": number}
  chat:
  - system: "Travel desk. Now: Mon 5 Apr 2027."
  - user: "hiya need to push our tokyo flight to the saturday, ref is m4rtzq. two extra bags. seats together!! my new passport is RA 4471902 (aussie) exp june 30 2036"
  - {call: [booking, {pnr: M4RTZQ}], result: "QF25 SYD-HND 08APR. PAX-1 Chloe Nguyen (you), PAX-2 Ben Hale. ph 0412 660 958\nopt_c71: QF25 10APR 20:55, change fee 99 + fare diff 143 per person\nopt_c72: QF59 10APR 12:00, 99 + 310 pp\nfree: 44A 44B 51E. Extra bag 120 AUD"}
  - user: "evening one. car from 9 Ormond St Ashfield about 5. then kyoto by train on the 14th, not before 10, 3 nights somewhere under 200. do we need visas, ben's a kiwi"
  cases:
  - [rebook, {pnr: M4RTZQ, option_id: opt_c71, pay: 484}, amount, {pay: 448}]
  - [pick_seat, {pnr: M4RTZQ, passenger_id: PAX-1, seat: 44A}, id, {seat: 32A}]
  - [pick_seat, {pnr: M4RTZQ, passenger_id: PAX-2, seat: 44B}, id, {pnr: M4RZTQ}]
  - [add_bags, {pnr: M4RTZQ, count: 2, price: 240}, amount, {price: 265}]
  - [flight_status, {flight: QF25, date: "2027-04-10"}, id, {flight: QF79}]
  - [add_passport, {passenger_id: PAX-1, number: RA4471902, nationality: AUS, expiry: "2036-06-30"}, id, {number: RA4479102}]
  - [search_trains, {from: Tokyo, to: Kyoto, date: "2027-04-14", after: "10:00"}, tool, {_tool: search_shinkansen}]
  - [book_transfer, {pickup: "9 Ormond Street, Ashfield NSW", dropoff: Sydney Airport Terminal 1, time: "2027-04-10T17:00", phone: "+61412660958"}, address, {pickup: "19 Orpington Street, Ashfield NSW"}]
  - [visa_rules, {passport: NZ, destination: JP}]
  - [visa_rules, {passport: AU, destination: JP}]
  - [search_stays, {city: Kyoto, nights: 3, max_nightly: 200}, schema, {nights: three}]
- tools:
    pay_bill: {payee_id: string, amount: number, "date?": string}
    transfer: {from: string, to: string, amount: number}
    zelle: {recipient: string, amount: number, "memo?": string}
    stop_check: {account: string, check_number: integer}
    trade: {symbol: string, side: [buy, sell], "shares?": number, "dollars?": number}
    quote: {symbol: string}
    spending: {category: string, since: string}
    set_budget: {category: string, monthly: number}
    add_payee: {name: string, account_number: string}
  chat:
  - system: "Today is July 1, 2027."
  - user: "payday!! ok pay the visa in full, electric on its due date, 10% of my check to savings, and send marco my half of rent (2,350 total) marco.bellini@yahoo.com"
  - {call: [snapshot, {}], result: '{"checking":"DDA-55102","savings":"SAV-55871","last_deposit":3184.50,"bills":[{"payee_id":"py_visa_08","statement":1407.33,"minimum":35},{"payee_id":"py_coned_3","amount":96.12,"due":"07/14"}],"holdings":{"TSLA":14}}'}
  - user: "also stop check 1187, plumber lost it. sell half the tesla, five hundred into apple. 60 bucks to mom 917-555-0126. add the water company, Veolia acct 10-448213-07. how bad was takeout last month lol, cap it at 200"
  cases:
  - [pay_bill, {payee_id: py_visa_08, amount: 1407.33}, amount, {amount: 1470.33}]
  - [pay_bill, {payee_id: py_coned_3, amount: 96.12, date: "2027-07-14"}, id, {payee_id: py_electric_1}]
  - [transfer, {from: DDA-55102, to: SAV-55871, amount: 318.45}, amount, {amount: 381.45}]
  - [zelle, {recipient: marco.bellini@yahoo.com, amount: 1175, memo: July rent}, email, {recipient: marco.bellini@gmail.com}]
  - [zelle, {recipient: "+19175550126", amount: 60}, phone, {recipient: "+19175550162"}]
  - [stop_check, {account: DDA-55102, check_number: 1187}, id, {check_number: 1178}]
  - [trade, {symbol: TSLA, side: sell, shares: 7}, schema, {side: SELL_HALF}]
  - [trade, {symbol: AAPL, side: buy, dollars: 500}, amount, {dollars: 5000}]
  - [quote, {symbol: AAPL}]
  - [spending, {category: restaurants, since: "2027-06-01"}]
  - [set_budget, {category: takeout, monthly: 200}]
  - [add_payee, {name: Veolia, account_number: "1044821307"}, id, {account_number: "1044812307"}]
- tools:
    send_mail: {to: array, subject: string, body: string, "attachments?": array}
    read_mail: {id: string}
    move_mail: {id: string, folder: string}
    new_event: {subject: string, start: string, minutes: integer, "attendees?": array, "room?": string, "rrule?": string}
    respond: {event_id: string, response: [accept, decline, tentative], "comment?": string}
    list_events: {from: string, to: string}
    find_person: {name: string}
    auto_reply: {until: string, message: string}
    open_link: {url: string}
  chat:
  - system: "Outlook assistant for Tomas Reid, Dublin. Thursday 13 May 2027."
  - {call: [digest, {}], result: "AAMkADg3Zj41 from aoife.byrne@hartwell.ie: Q2 pack, comments? https://hartwell.sharepoint.com/:x:/s/fin/EaB72kQ\nAAMkADg3Zk88 from news@ft.com\ninvite evt_77c0d Vendor demo Fri 16:00\nteam: c.okafor@hartwell.ie, liam.d@hartwell.ie\nroom: liffey-4f@hartwell.ie\nrecent file: /Board/May minutes v3.docx"}
  - user: "no to the demo. archive the FT. what did aoife want, open her sheet. hour with her monday at 11 in liffey. weekly tuesday 9:30 standup w chidi and liam. send the minutes to the chair (h dot mulcahy at eircom dot net). whats next week like, and who's Dervla? OOO tomorrow"
  cases:
  - [respond, {event_id: evt_77c0d, response: decline, comment: "Sorry, I am out on Friday."}, schema, {response: reject}]
  - [move_mail, {id: AAMkADg3Zk88, folder: archive}, id, {id: AAMkADg3Zm19}]
  - [read_mail, {id: AAMkADg3Zj41}, id, {id: AAMkADg3Zj14}]
  - [open_link, {url: "https://hartwell.sharepoint.com/:x:/s/fin/EaB72kQ"}, url, {url: "https://hartwell.sharepoint.com/sites/fin/Q2-pack.xlsx"}]
  - [new_event, {subject: Q2 pack review, start: "2027-05-17T11:00:00+01:00", minutes: 60, attendees: [aoife.byrne@hartwell.ie], room: liffey-4f@hartwell.ie}, email, {attendees: [a.byrne@hartwell.ie]}]
  - [new_event, {subject: Standup, start: "2027-05-18T09:30", minutes: 15, attendees: [c.okafor@hartwell.ie, liam.d@hartwell.ie], rrule: FREQ=WEEKLY;BYDAY=TU}, email, {attendees: [chidi.okafor@hartwell.ie, liam.d@hartwell.ie]}]
  - [send_mail, {to: [h.mulcahy@eircom.net], subject: May board minutes, body: Please find the minutes attached., attachments: [/Board/May minutes v3.docx]}, path, {attachments: [/Board/May minutes FINAL.pdf]}]
  - [send_mail, {to: [aoife.byrne@hartwell.ie], subject: "Re: Q2 pack", body: "Let's go through it Monday at 11."}, cut, {_cut: 0.7}]
  - [list_events, {from: "2027-05-17", to: "2027-05-23"}]
  - [find_person, {name: Dervla}]
  - [auto_reply, {until: "2027-05-14T23:59", message: "I'm away on Friday and back on Monday 17 May."}]
- tools:
    soql: {q: string}
    get_record: {type: [Lead, Account, Opportunity], id: string}
    update_record: {id: string, fields: object}
    create_lead: {name: string, company: string, "email?": string, "phone?": string, "website?": string}
    add_to_campaign: {campaign_id: string, lead_ids: array}
    new_opp: {account_id: string, name: string, amount: number, close: string}
    add_note: {parent_id: string, text: string}
  chat:
  - system: "Salesforce agent. 2027-09-16."
  - user: "back from the expo, brain dump: Rosa Quintero, Andes Cold Chain, rq@andescc.cl, hot. some guy Hal Berg from Norvik, only got a number 312 555 0177. Tamarack wants 3 more units at 18.5 each (thousand), close end of quarter. Belmont is dead, went w a competitor. Tamarack moved to 700 Pike St Seattle. give Corvus to Deb"
  - {call: [lookup, {}], result: "Account Tamarack Labs 001Hs00003bXk2Q\nOpp Belmont refresh 006Hs00001Lp9Tz $64,000\nLead Corvus 00QHs00000w7RdA\nLead Ostrander 00QHs00000w7Sf3 (badge scan)\nUser Deb Asante 005Hs00000Gm41c\nCampaign ColdExpo27 701Hs000002Yv8N"}
  cases:
  - [create_lead, {name: Rosa Quintero, company: Andes Cold Chain, email: rq@andescc.cl, website: "https://andescc.cl"}, email, {email: rosa.quintero@andescc.cl}]
  - [create_lead, {name: Hal Berg, company: Norvik, phone: (312) 555-0177}, phone, {phone: (312) 555-0717}]
  - [new_opp, {account_id: 001Hs00003bXk2Q, name: Tamarack - 3 more units, amount: 55500, close: "2027-09-30"}, amount, {amount: 56500}]
  - [update_record, {id: 006Hs00001Lp9Tz, fields: {StageName: Closed Lost, Loss_Reason__c: Competitor}}, id, {id: 006Hs00001Lq3Vb}]
  - [update_record, {id: 001Hs00003bXk2Q, fields: {BillingStreet: 700 Pike St, BillingCity: Seattle, BillingState: WA}}]
  - [update_record, {id: 00QHs00000w7RdA, fields: {OwnerId: 005Hs00000Gm41c}}, id, {fields: {OwnerId: 005Hs00000Dk92a}}]
  - [add_to_campaign, {campaign_id: 701Hs000002Yv8N, lead_ids: [00QHs00000w7Sf3]}, schema, {lead_ids: 00QHs00000w7Sf3}]
  - [get_record, {type: Account, id: 001Hs00003bXk2Q}, tool, {_tool: get_account}]
  - [soql, {q: "SELECT Id FROM Lead WHERE Company LIKE '%Norvik%' LIMIT 5"}]
  - [add_note, {parent_id: 006Hs00001Lp9Tz, text: Learned at the expo that they chose a competitor.}]
- tools:
    search: {q: string, "recency_days?": integer}
    visit: {url: string, "page?": integer}
    get_filing: {cik: string, accession: string}
    get_patent: {number: string}
    transcript: {video_id: string}
    pubmed: {pmid: string}
    read_pdf: {path: string, "pages?": string}
    calculate: {expression: string}
    write_report: {path: string, markdown: string}
  chat:
  - user: "doing diligence on Lumora Medical, the glucose patch ppl. is the tech real, are they running out of cash? their deck is at /uploads/Lumora_SeriesD (1).pdf"
  - {call: [search, {q: Lumora Medical}], result: "[1] https://www.lumoramed.com/investors - cash $84.2M, burn $11.6M a quarter\n[2] 10-Q, CIK 1877342, accession 0001877342-27-000031\n[3] Accuracy of a microneedle sensor, PMID: 40218873\n[4] CEO interview https://youtu.be/k3Vd9QxLw2E\n[5] medtechwire.com/2027/02/lumora-sued-over-patent - asserts US 11,482,906 B2"}
  cases:
  - [visit, {url: "https://www.lumoramed.com/investors"}, url, {url: "https://www.lumoramed.com/files/q1-2027-earnings.pdf"}]
  - [visit, {url: "https://medtechwire.com/2027/02/lumora-sued-over-patent", page: 1}, url, {url: "https://medtechwire.com/2027/03/lumora-settles-patent-suit"}]
  - [visit, {url: "https://www.lumoramed.com/"}]
  - [visit, {url: "https://pubmed.ncbi.nlm.nih.gov/40218873/"}, url, {url: "https://pubmed.ncbi.nlm.nih.gov/39657120/"}]
  - [get_filing, {cik: "0001877342", accession: 0001877342-27-000031}, id, {accession: 0001877342-27-000013}]
  - [get_patent, {number: US11482906B2}, id, {number: US11428906B2}]
  - [transcript, {video_id: k3Vd9QxLw2E}, id, {video_id: p8Rn2TzYc4M}]
  - [pubmed, {pmid: "40218873"}, schema, {pmid: 40218873}]
  - [read_pdf, {path: /uploads/Lumora_SeriesD (1).pdf, pages: 1-15}, path, {path: /uploads/Lumora_financials.pdf}]
  - [calculate, {expression: 84.2 / 11.6 * 3}]
  - [search, {q: Lumora FDA 510(k) clearance MARD vs Dexcom G7, recency_days: 365}]
  - [write_report, {path: reports/lumora-diligence.md, markdown: "## Runway\nAbout 22 months at the current burn."}]
- tools:
    python: {code: string}
    load_csv: {path: string, "sep?": string, "encoding?": string}
    pip: {packages: array}
    query: {connection: string, sql: string, "params?": array}
    sample: {connection: string, table: string, "n?": integer}
    kill_query: {connection: string, pid: integer}
    sheet_read: {spreadsheet_id: string, range: string}
    sheet_share: {spreadsheet_id: string, email: string, role: [reader, writer]}
    save_chart: {filename: string, "dpi?": integer}
  chat:
  - user: "churn by cohort for the board pls. targets are in docs.google.com/spreadsheets/d/1xQ7mPz_4Lk9Rt2VbN8s/edit, share it w/ ines@copperline.vc view only. my last query is hung btw"
  - {call: [workspace, {}], result: "/mnt/data: subs_2026.csv, subs_2027_q1.csv, plans_eu.csv\nconnections: replica_ro (tables billing.subscriptions, app.accounts)\nactive: pid 28714 running 47min"}
  - {call: [python, {code: "import lifelines, sklearn"}], result: "ModuleNotFoundError: No module named 'lifelines'"}
  cases:
  - [load_csv, {path: /mnt/data/subs_2026.csv}, path, {path: /mnt/data/subs_2025.csv}]
  - [load_csv, {path: /mnt/data/subs_2027_q1.csv, sep: ",", encoding: utf-8}, path, {path: /mnt/data/churn_cohorts.csv}]
  - [pip, {packages: [lifelines, scikit-learn]}, package, {packages: [lifelines, sklearn-cohorts]}]
  - [pip, {packages: [matplotlib]}]
  - [python, {code: "df = pd.read_csv('/mnt/data/subs_2026.csv')\ndf.describe()"}, tool, {_tool: run_python}]
  - [query, {connection: replica_ro, sql: "select count(*) from billing.subscriptions where created_at >= $1", params: ["2026-01-01"]}, id, {connection: prod_main}]
  - [sample, {connection: replica_ro, table: app.accounts, n: 20}, id, {table: app.churn_events}]
  - [sample, {connection: replica_ro, table: information_schema.columns}]
  - [kill_query, {connection: replica_ro, pid: 28714}, id, {pid: 28741}]
  - [sheet_read, {spreadsheet_id: 1xQ7mPz_4Lk9Rt2VbN8s, range: "A1:Z100"}, id, {spreadsheet_id: 1xQ7mPz_4Lk9Rt2VdM3s}]
  - [sheet_share, {spreadsheet_id: 1xQ7mPz_4Lk9Rt2VbN8s, email: ines@copperline.vc, role: reader}, schema, {role: viewer}]
  - [save_chart, {filename: /mnt/data/churn_by_cohort.png, dpi: 200}]
- tools:
    get_claim: {claim_id: string}
    resubmit: {claim_id: string, cpt: string, icd10: string, "auth_number?": string}
    post_payment: {account: string, amount: number, "check_no?": string}
    payment_plan: {account: string, installments: integer, each: number, first_due: string}
    verify_npi: {npi: string}
    mail_statement: {account: string, address: string}
    code_lookup: {term: string}
    fhir_read: {reference: string}
    worklist: {text: string, due: string}
  chat:
  - system: "Revenue cycle assistant, Mesa Ortho. 2027-08-02."
  - {call: [denials, {}], result: "CLM-27-660183 Patient/83f1c9 R. Alvarado acct 5502918 CPT 73721 dx M25.561 denied CO-197 no auth; referrer NPI 1922038475\nCLM-27-660240 J. Boyd acct 5503377 allowed 1,380.00 plan paid 828.00, rest is patient's"}
  - user: "alvarado DID have an auth, its A2207-55813, send it again + check that NPI. post boyd's insurance check #409921. he wants to do his part over 6 months from the 15th, and he moved, 3318 e. baseline rd #210 mesa 85204. remind me to check on the denial in 2 wks"
  cases:
  - [get_claim, {claim_id: CLM-27-660183}, id, {claim_id: CLM-27-660138}]
  - [get_claim, {claim_id: CLM-27-660240}]
  - [resubmit, {claim_id: CLM-27-660183, cpt: "73721", icd10: M25.561, auth_number: A2207-55813}, id, {auth_number: A2207-58513}]
  - [post_payment, {account: "5503377", amount: 828, check_no: "409921"}, amount, {amount: 882}]
  - [payment_plan, {account: "5503377", installments: 6, each: 92, first_due: "2027-08-15"}, amount, {each: 97}]
  - [verify_npi, {npi: "1922038475"}, id, {npi: "1922083475"}]
  - [mail_statement, {account: "5503377", address: "3318 E Baseline Rd, Apt 210, Mesa, AZ 85204"}, address, {address: "3138 E Baseline Rd, Apt 210, Mesa, AZ 85204"}]
  - [code_lookup, {term: denial reason CO-197}]
  - [fhir_read, {reference: Patient/83f1c9}, id, {reference: Patient/27b4e0}]
  - [worklist, {text: Check the Alvarado resubmission, due: "2027-08-16"}]
- tools:
    buscar: {texto: string, "pagina?": integer}
    anadir: {producto_id: integer, cantidad: number}
    quitar: {linea_id: string}
    reservar_entrega: {franja_id: string, direccion: string, telefono: string}
    canjear: {codigo: string}
    propina: {pedido: string, importe: number}
    reclamar: {pedido: string, importe: number, motivo: [falta, caducado, roto]}
    crear_lista: {nombre: string, productos: array}
  chat:
  - user: "buenas! paella para 8 el domingo. ponme dos de arroz, kilo y medio de gambas, azafrán, y quita las cervezas. a calle del olmo 23, 2ºB, madrid, mi móvil 655 20 41 87. tengo el vale verano-5x"
  - {call: [estado, {}], result: "30418 Arroz bomba 1kg 3,95 €\n77102 Gamba /kg 16,90 €\n12655 Azafrán 4,20 €\ncesta: ln_5d2 Cerveza x12\nfranjas: fr_sab_10, fr_sab_18\núltimo pedido P-8830714: 3 x yogur 2,35 € c/u"}
  - user: "sábado por la mañana. ah y del último pedido los 3 yogures venían caducados. al repartidor déjale dos euros y medio que no fue culpa suya. guárdame la lista"
  cases:
  - [anadir, {producto_id: 30418, cantidad: 2}, id, {producto_id: 30481}]
  - [anadir, {producto_id: 77102, cantidad: 1.5}, schema, {cantidad: "1,5 kg"}]
  - [anadir, {producto_id: 12655, cantidad: 1}]
  - [quitar, {linea_id: ln_5d2}, tool, {_tool: eliminar_producto}]
  - [reservar_entrega, {franja_id: fr_sab_10, direccion: "Calle del Olmo 23, 2º B, Madrid", telefono: "+34655204187"}, address, {direccion: "Calle del Olmo 32, 2º B, Madrid"}]
  - [canjear, {codigo: VERANO-5X}, id, {codigo: VERANO-10}]
  - [propina, {pedido: P-8830714, importe: 2.5}, id, {pedido: P-8837014}]
  - [reclamar, {pedido: P-8830714, importe: 7.05, motivo: caducado}, amount, {importe: 7.85}]
  - [buscar, {texto: caldo de pescado 1L}]
  - [crear_lista, {nombre: Paella del domingo, productos: [30418, 77102, 12655]}]
- tools:
    set_device: {device_id: string, state: object}
    get_device: {device_id: string}
    water: {zone_id: string, seconds: integer}
    charge_car: {vin: string, limit_pct: {type: integer, maximum: 100}, "start?": string}
    camera_clips: {camera_id: string, since: string}
    get_clip: {url: string}
    run_scene: {scene_id: string}
    alarm: {time: string, "label?": string}
    forecast: {location: string, "days?": integer}
  chat:
  - system: "Home hub in Sacramento. Tue 2027-07-20 22:10."
  - user: "goodnight mode. AC down 3 degrees, nursery light soft orange, blinds halfway. water the tomatoes quarter of an hour. car to 80 after midnight. wake me quarter to seven. who was at the door earlier, and is the washer done? hot tmrw?"
  - {call: [devices, {}], result: "th-4a10 Thermostat cool 76F\nhue-17 Nursery\nbl-0c9 Blinds\nwm-882 Washer\nzone_3 Veg bed, zone_1 Lawn\ncar 7SAYGDEE4PF812047\ncam-f21 Doorbell last clip https://clips.hearth.io/f21/88213.mp4\nscn_2291 Goodnight"}
  cases:
  - [run_scene, {scene_id: scn_2291}, id, {scene_id: scn_2219}]
  - [set_device, {device_id: th-4a10, state: {cool_setpoint: 73}}, id, {device_id: th-4b22}]
  - [set_device, {device_id: hue-17, state: {color: "#FFB066", brightness: 15}}, schema, {state: orange}]
  - [set_device, {device_id: bl-0c9, state: {position: 50}}]
  - [get_device, {device_id: wm-882}, tool, {_tool: washer_status}]
  - [water, {zone_id: zone_3, seconds: 900}, id, {zone_id: zone_5}]
  - [charge_car, {vin: 7SAYGDEE4PF812047, limit_pct: 80, start: "2027-07-21T00:00"}, id, {vin: 7SAYGDEE4PF821047}]
  - [camera_clips, {camera_id: cam-f21, since: "2027-07-20T12:00:00-07:00"}]
  - [get_clip, {url: "https://clips.hearth.io/f21/88213.mp4"}, url, {url: "https://clips.hearth.io/f21/88231.mp4"}]
  - [alarm, {time: "06:45", label: Wake up}]
  - [forecast, {location: "Sacramento, CA", days: 2}]
- tools:
    create_worker: {name: string, personal_email: string, start: string, salary: number, manager_id: string}
    create_account: {new_username: string, groups: array}
    ship_laptop: {asset_tag: string, address: string}
    set_bank: {worker_id: string, sort_code: string, account_no: string}
    payroll_adjust: {worker_id: string, amount: number, kind: [overtime, mileage, bonus]}
    end_employment: {worker_id: string, last_day: string}
    enrol: {worker_id: string, course_id: string}
    open_file: {path: string}
    leave_balance: {worker_id: string}
  chat:
  - system: "People ops agent. Fri 8 Oct 2027. Overtime is time and a half. Mileage is 45p a mile."
  - user: "Farah Siddiqui signed! starts 1st nov on 52k under Graham, farah.sid91@gmail.com, laptop to 14 Marlowe Ct, Reading RG1 5NP. Dev did 6 hrs OT and 212 miles, has a new bank 20-45-77 / 63918024, and still hasnt done fire safety. Moira leaves end of the month, how much holiday has she got"
  - {call: [directory, {}], result: "W0318 Graham Tull\nW0771 Dev Patel £18.40/h\nW0254 Moira Kerr\nspare laptop LT-20931\ngroups: all-staff, finance\ncourse CRS-114 Fire Safety\nfiles: hr/checklists/leaver.docx, hr/offers/siddiqui_signed.pdf"}
  cases:
  - [create_worker, {name: Farah Siddiqui, personal_email: farah.sid91@gmail.com, start: "2027-11-01", salary: 52000, manager_id: W0318}, amount, {salary: 55000}]
  - [create_account, {new_username: fsiddiqui, groups: [all-staff]}]
  - [ship_laptop, {asset_tag: LT-20931, address: "14 Marlowe Court, Reading, RG1 5NP"}, id, {asset_tag: LT-20913}]
  - [set_bank, {worker_id: W0771, sort_code: "204577", account_no: "63918024"}, id, {account_no: "63918042"}]
  - [payroll_adjust, {worker_id: W0771, amount: 165.6, kind: overtime}, amount, {amount: 156.6}]
  - [payroll_adjust, {worker_id: W0771, amount: 95.4, kind: mileage}, schema, {kind: travel}]
  - [end_employment, {worker_id: W0254, last_day: "2027-10-31"}, id, {worker_id: W0245}]
  - [enrol, {worker_id: W0771, course_id: CRS-114}]
  - [open_file, {path: hr/checklists/leaver.docx}, path, {path: hr/templates/p45_letter.docx}]
  - [open_file, {path: hr/offers/siddiqui_signed.pdf}]
  - [leave_balance, {worker_id: W0254}]
- tools:
    create_label: {order: string, service: string, weight_kg: number, to: object}
    void_label: {tracking: string}
    trace: {tracking: string}
    customs: {order: string, hs_code: string, value: number, origin: string}
    reorder: {supplier_id: string, sku: string, qty: integer, total: number}
    move_stock: {sku: string, from_bin: string, to_bin: string, qty: integer}
    book_pickup: {date: string, window: string, parcels: integer}
    print: {url: string, "copies?": integer}
    rates: {country: string, weight_kg: number}
  chat:
  - system: "Fulfilment agent, Utrecht warehouse. Wed 2027-11-17."
  - {call: [queue, {}], result: "SO-51207 Reto Keller, Seestrasse 114, 8002 Zürich CH: 3 x LMP-220 @ €64.50, 850 g each, HS 9405.21, made in Portugal\nSO-51188 label JVGL0624418830 https://labels.shipdeck.eu/l/9c41f.pdf\nSO-51140 3SABCD7719204 no scan 5d\nSO-51199 cancelled, label JVGL0624418977\nLMP-220 pick A-03-1: 4, bulk R-12-4: 36. supplier SUP-019 cost €27.80\nservices: dhl_intl, postnl_std"}
  - user: "ship the swiss one dhl w customs, reprint 51188, void the cancelled one, chase the stuck one. bring two dozen lamps down from bulk and order 150 more. pickup tmrw afternoon 2 parcels. what would 5kg to norway cost"
  cases:
  - [create_label, {order: SO-51207, service: dhl_intl, weight_kg: 2.55, to: {name: Reto Keller, street: Seestrasse 114, zip: "8002", city: Zurich, country: CH}}, address, {to: {name: Reto Keller, street: Seestrasse 141, zip: "8002", city: Zurich, country: CH}}]
  - [customs, {order: SO-51207, hs_code: "940521", value: 193.5, origin: PT}, amount, {value: 139.5}]
  - [void_label, {tracking: JVGL0624418977}, id, {tracking: JVGL0624418797}]
  - [trace, {tracking: 3SABCD7719204}, tool, {_tool: postnl_track}]
  - [reorder, {supplier_id: SUP-019, sku: LMP-220, qty: 150, total: 4170}, amount, {total: 4710}]
  - [move_stock, {sku: LMP-220, from_bin: R-12-4, to_bin: A-03-1, qty: 24}, id, {from_bin: R-14-2}]
  - [book_pickup, {date: "2027-11-18", window: "13:00-17:00", parcels: 2}]
  - [print, {url: "https://labels.shipdeck.eu/l/9c41f.pdf", copies: 1}, url, {url: "https://labels.shipdeck.eu/l/SO-51188.pdf"}]
  - [rates, {country: "NO", weight_kg: 5}]
- tools:
    open: {file: string}
    write: {file: string, body: string}
    ls: {dir: string}
    npm_install: {name: string}
    run: {script: string}
    sentry_issue: {id: string}
    checkout: {ref: string}
    commit: {message: string, files: array}
    set_flag: {key: string, percent: integer}
  chat:
  - user: "white screen on /settings since yesterdays release, sentry WEB-3F8. turn the new_profile_form flag off first. i think we wanted zod for this anyway"
  - {call: [sentry_issue, {id: WEB-3F8}], result: "TypeError: Cannot read properties of null (reading 'timezone')\n at ProfileForm (webpack:///./src/features/settings/ProfileForm.tsx:64:22)\nrelease c81d4e7, previous 5a02bf9. Similar: WEB-3D1"}
  - {call: [open, {file: src/features/settings/ProfileForm.tsx}], result: "import { useUser } from '@/hooks/useUser'\nimport { Field } from './Field'\nimport dayjs from 'dayjs'"}
  cases:
  - [open, {file: src/hooks/useUser.ts}, path, {file: src/store/userSlice.ts}]
  - [open, {file: src/features/settings/Field.tsx}, path, {file: src/features/settings/TimezonePicker.tsx}]
  - [open, {file: package.json}]
  - [ls, {dir: src/features/settings}]
  - [write, {file: src/features/settings/schema.ts, body: "export const profile = z.object({ timezone: z.string().default('UTC') })"}, cut, {_cut: 0.8}]
  - [npm_install, {name: zod}, package, {name: zod-react-profile-forms}]
  - [run, {script: "npm test -- ProfileForm"}]
  - [sentry_issue, {id: WEB-3D1}, id, {id: WEB-4A2}]
  - [checkout, {ref: 5a02bf9}, id, {ref: 5a20fb9}]
  - [commit, {message: "fix: handle a null profile (WEB-3F8)", files: [src/features/settings/ProfileForm.tsx]}]
  - [set_flag, {key: new_profile_form, percent: 0}, id, {key: settings_redesign_v2}]
- tools:
    work_order: {unit_id: string, vendor_id: string, issue: string, priority: [routine, urgent]}
    charge: {lease_id: string, amount: number, memo: string}
    return_deposit: {lease_id: string, amount: number}
    renew: {lease_id: string, rent: number, months: integer}
    text: {phone: string, body: string}
    ledger: {lease_id: string}
  chat:
  - system: "Property manager's assistant. Late fee is 5% of rent."
  - user: "2A's water heater is leaking, get Ruiz out today and let her know. 3C late AGAIN. 1B moved out, keep 180 for cleaning and 65 for keys. renew 2A for a year, 50 more"
  - {call: [rent_roll, {}], result: "u_2a L-7741 Pam Ott 614-555-0139 rent 1425\nu_3c L-7790 rent 1,560 overdue\nu_1b L-7602 deposit 1300\nvendor v_208 Ruiz Plumbing"}
  cases:
  - [work_order, {unit_id: u_2a, vendor_id: v_208, issue: Leaking water heater, priority: urgent}, id, {vendor_id: v_280}]
  - [charge, {lease_id: L-7790, amount: 78, memo: Late fee}, amount, {amount: 87}]
  - [return_deposit, {lease_id: L-7602, amount: 1055}, amount, {amount: 1085}]
  - [renew, {lease_id: L-7741, rent: 1475, months: 12}, id, {lease_id: L-7714}]
  - [text, {phone: "+16145550139", body: "Hi Pam, Ruiz Plumbing will come today."}, phone, {phone: "+16145550193"}]
  - [ledger, {lease_id: L-7790}]
- tools:
    unlock_user: {upn: string}
    assign_license: {upn: string, sku: string}
    wipe_device: {serial: string}
    add_to_group: {upn: string, group_id: string}
    get_article: {number: string}
    signin_logs: {upn: string, hours: integer}
    resolve: {incident: string, notes: string}
  chat:
  - user: "INC0048821 - Bea in marketing left her ipad in a taxi and now shes locked out too. also needs visio and the brand drive"
  - {call: [find_user, {q: Bea}], result: "beatrice.lund@corvane.com locked\niPad DMPX72KQJF8J; MacBook C02G41ZTMD6R\nfree licences: VISIO_PLAN2\ngroup Brand Assets 3f9a1c52-77be-4d10-a6e3-0b84c2d95e71\nKB0010442 Lost devices"}
  cases:
  - [unlock_user, {upn: beatrice.lund@corvane.com}, email, {upn: bea.lund@corvane.com}]
  - [assign_license, {upn: beatrice.lund@corvane.com, sku: VISIO_PLAN2}]
  - [wipe_device, {serial: DMPX72KQJF8J}, id, {serial: DMPX27KQJF8J}]
  - [add_to_group, {upn: beatrice.lund@corvane.com, group_id: 3f9a1c52-77be-4d10-a6e3-0b84c2d95e71}, id, {group_id: 3f9a1c52-77be-4d10-a6e3-9c17e4a02b38}]
  - [get_article, {number: KB0010442}]
  - [signin_logs, {upn: beatrice.lund@corvane.com, hours: 24}, schema, {hours: last day}]
  - [resolve, {incident: INC0048821, notes: iPad wiped and account unlocked.}, id, {incident: INC0048812}]
- tools:
    get_submission: {course_id: integer, student_id: integer}
    grade: {student_id: integer, assignment_id: integer, points: number}
    extend: {student_id: integer, assignment_id: integer, due: string}
    announce: {course_id: integer, text: string}
    email_parent: {to: string, body: string}
    make_quiz: {title: string, questions: integer}
  chat:
  - user: "canvas.westlake.edu/courses/3318/assignments/90412 - Omar gets 43, Lily 38 minus 10% for late. Zed was sick, give him till mar 12 2027 and tell his mum. remind everyone goggles on thurs, and make a short quiz on titration"
  - {call: [roster, {}], result: "71204 Omar F\n71239 Lily W\n71251 Zed K, guardian n.kovac@live.com"}
  cases:
  - [get_submission, {course_id: 3318, student_id: 71239}, id, {course_id: 3381}]
  - [grade, {student_id: 71204, assignment_id: 90412, points: 43}, id, {student_id: 71240}]
  - [grade, {student_id: 71239, assignment_id: 90412, points: 34.2}, amount, {points: 35.6}]
  - [extend, {student_id: 71251, assignment_id: 90412, due: "2027-03-12T23:59:00"}]
  - [announce, {course_id: 3318, text: Bring your goggles on Thursday!}, tool, {_tool: post_announcement}]
  - [email_parent, {to: n.kovac@live.com, body: Zed now has until March 12.}, email, {to: n.kovacs@live.com}]
  - [make_quiz, {title: Titration basics, questions: 8}]
- tools:
    create_invoice: {contact_id: string, lines: array, due_days: integer}
    match: {bank_line: string, invoice: string, amount: number}
    post_expense: {account_code: string, amount: number, note: string}
    remind: {invoice: string}
    report: {kind: [pnl, aged_debtors], from: string, to: string}
    read_attachment: {path: string}
  chat:
  - user: "its 2 april 2027 and im behind on the books. bill Okoro 14.5 hrs at 85. match what came in, nag whoever's late, book the adobe thing, and show me Q1"
  - {call: [inbox, {}], result: "contact ct_91f Okoro Studio\nbank bl_5530 +2,040.00 HALDEN; bl_5531 -56.98 ADOBE (receipts/2027-03/adobe.pdf)\nINV-0187 Halden 2,040.00; INV-0179 Pryce 615.00 21d overdue\n463 Software"}
  cases:
  - [create_invoice, {contact_id: ct_91f, lines: [{description: Consulting, quantity: 14.5, rate: 85}], due_days: 30}, amount, {lines: [{description: Consulting, quantity: 14.5, rate: 95}]}]
  - [match, {bank_line: bl_5530, invoice: INV-0187, amount: 2040}, id, {invoice: INV-0178}]
  - [post_expense, {account_code: "463", amount: 56.98, note: Adobe subscription}, amount, {amount: 59.99}]
  - [remind, {invoice: INV-0179}]
  - [report, {kind: pnl, from: "2027-01-01", to: "2027-03-31"}, schema, {kind: profit_and_loss}]
  - [read_attachment, {path: receipts/2027-03/adobe.pdf}, path, {path: receipts/2027-03/halden.pdf}]
- tools:
    find_parts: {query: string}
    order_part: {part_no: string, qty: integer}
    recalls: {vin: string}
    book_bay: {plate: string, start: string, hours: number}
    estimate: {job: string, total: number}
    sms: {to: string, text: string}
  chat:
  - user: "civic in the yard, plate 8KLM204, needs front pads + both rotors. 1.5 hrs at 130. tomorrow (june 3 2027) at 8. check recalls and text her the price"
  - {call: [job, {}], result: "RO-22918 2018 Civic 2HGFC2F59JH551873, Ms Ito 408 555 0151\npads 45022-TBA-A01 $68\nrotor 45251-TBA-A02 $91 ea"}
  cases:
  - [order_part, {part_no: 45251-TBA-A02, qty: 2}, id, {part_no: 45251-TBA-A20}]
  - [order_part, {part_no: 45022-TBA-A01, qty: 1}]
  - [recalls, {vin: 2HGFC2F59JH551873}, id, {vin: 2HGFC2F59JH515873}]
  - [book_bay, {plate: 8KLM204, start: "2027-06-03T08:00", hours: 1.5}, schema, {_drop: start}]
  - [estimate, {job: RO-22918, total: 445}, amount, {total: 454}]
  - [sms, {to: "4085550151", text: "Front brakes come to $445 before tax. OK to go ahead?"}]
  - [find_parts, {query: 2018 Honda Civic DOT 3 brake fluid}]
- ask: Extract this invoice as JSON.
  types: {total: number}
  text: "Van Dijk Installatietechniek B.V., KvK 30188427\nFactuur 270614, 14 juni 2027\nAan: Café De Zwaan\nCV-ketel onderhoud 1 x 145,00\nArbeid 2,5 uur x 62,00 = 155,00\nSubtotaal 300,00 BTW 21% 63,00\nTotaal € 363,00\nBinnen 14 dagen op NL91 RABO 0315 2736 48"
  cases:
  - [{supplier: Van Dijk Installatietechniek B.V., number: "270614", date: "2027-06-14", total: 363, currency: EUR}, amount, {total: 336}]
  - [{customer: Café De Zwaan, due_date: "2027-06-28", iban: NL91RABO0315273648, vat_number: null}, invented, {vat_number: NL812345678B01}]
  - [{lines: [{text: Boiler maintenance, qty: 1, amount: 145}, {text: Labour, qty: 2.5, rate: 62, amount: 155}]}, cut, {_cut: 0.8}]
  - [{net: 300, vat: {rate: 21, amount: 63}, chamber_of_commerce: "30188427", country: NL}]
- ask: Return the invoice fields in JSON.
  text: "TAX INVOICE  Shree Balaji Textiles, Surat  GSTIN 24AAKCS4471M1Z8\nInv SBT/26-27/0912 Dt. 18-Jan-27\nTo: Meera Boutique, Pune\nCotton print HSN 5208, 1,200 m @ 110 = 1,32,000.00\nIGST 5% 6,600.00\nTotal Rs. 1,38,600/-"
  cases:
  - [{seller: Shree Balaji Textiles, invoice_no: SBT/26-27/0912, date: "2027-01-18", total: 138600, currency: INR}, amount, {total: 183600}]
  - [{gstin: 24AAKCS4471M1Z8, buyer: Meera Boutique, buyer_gstin: null}, id, {gstin: 24AAKCS4417M1Z8}]
  - [{items: [{name: Cotton print, hsn: "5208", metres: 1200, rate: 110, amount: 132000}], igst: 6600, cgst: 0}]
  - [{buyer: {name: Meera Boutique, city: Pune}, interstate: true, due_date: null}, invented, {due_date: "2027-03-04"}]
- ask: OCR text of a receipt follows. Give JSON.
  text: "TRADER J0E'S #552\n401 Bay St San Francisco CA\nBANANAS 6 @ .29 1.74\nORG WHL MILK 5.99\nCHKN THIGH 8.47\nDK CHOC 2 @ 2.49 4.98\nBAG .25\nTOTAL $21.43\nDEBIT 9031\n08/07/27 6:12PM"
  cases:
  - [{store: "Trader Joe's", store_no: 552, date: "2027-08-07", time: "18:12", total: 21.43}, amount, {total: 24.13}]
  - [{items: [{name: Bananas, price: 1.74}, {name: Organic whole milk, price: 5.99}, {name: Chicken thighs, price: 8.47}, {name: Dark chocolate, price: 4.98}], bag_fee: 0.25}]
  - [{payment: debit, last4: "9031", category: groceries, cashier: null}, id, {last4: "9013"}]
  - [{address: "401 Bay Street, San Francisco, CA", currency: USD, tax: null}, invented, {tax: 1.85}]
- ask: Extract the hotel bill as JSON for expenses.
  text: "Hotel Alpenblick Innsbruck, Rechnung 88-20417\nGast: Frau Dr. Katrin Vogl, Zi. 214\nAnreise 09.02.27 Abreise 12.02.27\n3 x Nächtigung à 129,00 387,00\nOrtstaxe 9,00\nGarage 54,00\nSumme EUR 450,00 bez. Amex"
  cases:
  - [{hotel: Hotel Alpenblick, guest: Katrin Vogl, check_in: "2027-02-09", check_out: "2027-02-12", nights: 3}, date, {check_out: "2027-02-21"}]
  - [{room_rate: 129, lodging: 387, city_tax: 9, parking: 54, total: 450}, amount, {parking: 45}]
  - [{invoice: 88-20417, room: "214", paid_with: American Express, country: Austria}, id, {invoice: 88-20471}]
  - [{merchant: Hotel Alpenblick, expense_type: lodging, description: Three nights in Innsbruck with parking}]
- ask: Parse the CV into JSON.
  text: "Camille DUBREUIL, infirmière DE\nNée le 3 août 1994 - Nantes - 06 72 18 40 55 - c.dubreuil@laposte.net\nDepuis sept. 2021 : CHU de Nantes, réanimation\n2016-2021 : Clinique Jules Verne\nIFSI Angers, 2016\nAnglais B2, espagnol notions"
  cases:
  - [{name: Camille Dubreuil, birth_date: "1994-08-03", phone: "+33672184055", email: c.dubreuil@laposte.net}, email, {email: camille.dubreuil@laposte.net}]
  - [{current_employer: CHU de Nantes, role: Intensive care nurse, since: "2021-09", previous_employer: Clinique Jules Verne}, name, {previous_employer: Clinique Saint-Augustin}]
  - [{languages: [{language: English, level: B2}, {language: Spanish, level: basic}], linkedin: null}]
  - [{education: [{school: IFSI Angers, year: 2016}], city: Nantes}, date, {education: [{school: IFSI Angers, year: 2014}]}]
- ask: Extract the candidate's details as JSON.
  text: "hi saw your ad for drivers. im Terrence (Terry) McAllister, class A CDL since 09, hazmat + tanker. 8 yrs at Schneider then Old Dominion til last may. want 32/hr, can start in 2 wks. Dayton OH. tmac1979@aol.com 937-555-0118"
  cases:
  - [{first_name: Terrence, last_name: McAllister, email: tmac1979@aol.com, phone: "+19375550118"}, phone, {phone: "+19375550181"}]
  - [{license: CDL Class A, licensed_since: 2009, endorsements: [Hazmat, Tanker], license_number: null}, invented, {license_number: OH-RT448210}]
  - [{employers: [Schneider, Old Dominion], hourly_rate: 32, notice_days: 14}, name, {employers: [Schneider, Werner Enterprises]}]
  - [{city: Dayton, state: Ohio, fit: strong, summary: Experienced driver with hazmat and tanker endorsements.}]
- ask: Extract contract metadata as JSON.
  enums: {renewal: [automatic, manual, none]}
  text: "MASTER SERVICES AGREEMENT No. MSA-2291, effective 1 April 2027, between Halcyon Data Limited (company no. 09418872) and Wexford Mutual plc. Initial term: twenty-four months, renewing automatically unless sixty days' notice is given. Fees: £7,250 a month. Liability is capped at £1.5 million. Governed by the laws of England and Wales. Signed: R. Achterberg, Director."
  cases:
  - [{parties: [Halcyon Data Limited, Wexford Mutual plc], effective: "2027-04-01", expires: "2029-03-31", renewal: automatic}, date, {effective: "2027-04-10"}]
  - [{monthly_fee: 7250, contract_value: 174000, liability_cap: 1500000, currency: GBP}, amount, {liability_cap: 2500000}]
  - [{id: MSA-2291, term_months: 24, notice_days: 60, renewal: automatic}, schema, {renewal: evergreen}]
  - [{signatory: R. Achterberg, company_number: "09418872", law: England and Wales}, name, {signatory: Richard Atherton}]
- ask: Extract the offer letter's terms in JSON.
  text: "May 20, 2027\nDear Jamal Whitaker,\nFinch Robotics is pleased to offer you the role of Controls Engineer II from June 14, reporting to Elena Petrova. Salary is $128,000, with a 10% target bonus, a $7,500 signing bonus and 4,000 options vesting over four years (one-year cliff). Please reply within seven days."
  cases:
  - [{candidate: Jamal Whitaker, employer: Finch Robotics, title: Controls Engineer II, start: "2027-06-14"}, date, {start: "2027-07-14"}]
  - [{base: 128000, target_bonus: 12800, signing_bonus: 7500}, amount, {base: 182000}]
  - [{equity: {options: 4000, vesting_months: 48, cliff_months: 12}, strike_price: null}, invented, {strike_price: 2.35}]
  - [{manager: Elena Petrova, respond_by: "2027-05-27", location: null}]
- ask: Turn this emailed order into JSON.
  text: "From: Lou Santangelo <lou@santangelos.net>\nSent: Monday, March 22, 2027\nhey Kim - for thursday: 4 cs san marzanos (#TM-28), two dozen burrata, 50lb 00 flour. skip the basil. back door at 218 Mulberry before 10am. put it on acct 4471-B"
  cases:
  - [{customer: Lou Santangelo, account: 4471-B, delivery_date: "2027-03-25", deliver_before: "10:00"}, date, {delivery_date: "2027-03-29"}]
  - [{items: [{product: San Marzano tomatoes, sku: TM-28, qty: 4, unit: case}, {product: Burrata, sku: null, qty: 24, unit: each}, {product: 00 flour, sku: null, qty: 50, unit: lb}]}]
  - [{address: 218 Mulberry, instructions: Use the back door, email: lou@santangelos.net}, address, {address: 281 Mulberry}]
  - [{intent: new_order, account: 4471-B, po_number: null}, invented, {po_number: PO-20270322}]
- ask: Structure these results as JSON.
  enums: {status: [final, preliminary]}
  text: "NORTHSIDE PATHOLOGY - FINAL\nADEYEMI, GRACE F 58y  MRN 7720641\nColl 10/04/2027 0735  Ord: K. Lindgren MD\nWBC 11.8 H (4.0-11.0) x10^9/L\nHgb 10.9 L (12.0-15.5) g/dL\nPlt 342 (150-400)\nFerritin <8 L ng/mL"
  cases:
  - [{patient: Grace Adeyemi, sex: female, age: 58, mrn: "7720641", status: final}, id, {mrn: "7726041"}]
  - [{collected: "2027-10-04T07:35", ordered_by: K. Lindgren, dob: null}, invented, {dob: "1969-03-17"}]
  - [{wbc: 11.8, hemoglobin: 10.9, platelets: 342, ferritin: "<8"}, amount, {platelets: 324}]
  - [{abnormal: [{test: White blood cells, flag: high, range: [4, 11]}, {test: Hemoglobin, flag: low, range: [12, 15.5]}, {test: Ferritin, flag: low, range: null}]}]
- ask: Extraia os dados da alta em JSON.
  text: "Hospital de Santa Clara. Nota de alta\nDoente: João Pedro Matos, n.º utente 284 117 903\nInternado de 2 a 7 de março de 2027. Pneumonia (J18.9).\nLevofloxacina 500 mg 1x/dia, mais 5 dias. Consulta a 06/04 com Dra. Leonor Faria."
  cases:
  - [{doente: João Pedro Matos, utente: "284117903", admissao: "2027-03-02", alta: "2027-03-07"}, date, {alta: "2027-03-17"}]
  - [{diagnostico: Pneumonia, cid10: J18.9, dias_internamento: 5}, id, {cid10: J15.9}]
  - [{medicacao: [{nome: Levofloxacina, dose_mg: 500, dias: 5}], alergias: null}, amount, {medicacao: [{nome: Levofloxacina, dose_mg: 750, dias: 5}]}]
  - [{consulta: {data: "2027-04-06", medico: Leonor Faria}}]
- ask: Extract the rental listing as JSON.
  enums: {pets: [allowed, not_allowed, unknown]}
  text: "Sunny 2BR/1.5BA in Logan Square!! 2614 N Sawyer #3, ~950sf, W/D in unit, cats ok. $2,150/mo, parking +$125. $400 move-in fee, no deposit. Avail 9/1/27. Agent Nadia Kowalczyk, MLS 12408816"
  cases:
  - [{bedrooms: 2, bathrooms: 1.5, sqft: 950, rent: 2150, pets: allowed}, amount, {rent: 2510}]
  - [{street: 2614 N Sawyer, unit: "3", neighborhood: Logan Square, available: "2027-09-01"}, date, {available: "2027-10-01"}]
  - [{agent: Nadia Kowalczyk, mls: "12408816", agent_phone: null}, invented, {agent_phone: 773-555-0142}]
  - [{rent_with_parking: 2275, deposit: 0, move_in_fee: 400, amenities: [In-unit laundry]}]
- ask: Extract product attributes as JSON.
  text: "Bosch Serie 6 WGG244Z40 Waschmaschine, 9 kg, 1.400 U/min, EEK A, 84,8 x 59,8 x 58,8 cm (HxBxT), weiß. Statt 799,- jetzt 649,- €. EAN 4242005412983. 4,7 Sterne (1.208 Bewertungen). Lieferung in 3-5 Werktagen"
  cases:
  - [{brand: Bosch, model: WGG244Z40, category: Washing machine, color: white, capacity_kg: 9, spin_rpm: 1400}, id, {model: WGG254Z40}]
  - [{price: 649, list_price: 799, saving: 150, currency: EUR}, amount, {price: 694}]
  - [{dimensions_mm: {height: 848, width: 598, depth: 588}, energy_class: A, weight_kg: null}]
  - [{ean: "4242005412983", rating: 4.7, reviews: 1208, delivery_days: {min: 3, max: 5}}, id, {ean: "4242005421983"}]
- ask: Summarise the incident as JSON.
  enums: {severity: [SEV1, SEV2, SEV3]}
  text: "INC-5530 (sev 2), 12 Aug 2027\n09:42 UTC alerts on auth-gateway, 502s at 37%\n09:58 Mei Tanaka finds an expired cert on edge-lb-04\n10:29 renewed, recovered. ~12.4k logins failed. Follow-up OPS-2184"
  cases:
  - [{id: INC-5530, severity: SEV2, started: "2027-08-12T09:42:00Z", resolved: "2027-08-12T10:29:00Z", duration_min: 47}, date, {started: "2027-08-21T09:42:00Z"}]
  - [{service: auth-gateway, host: edge-lb-04, root_cause: An expired certificate, responder: Mei Tanaka}, id, {host: edge-lb-02}]
  - [{error_rate: 0.37, failed_logins: 12400, status_code: 502}, amount, {failed_logins: 14200}]
  - [{follow_ups: [OPS-2184], customer_facing: true, severity: SEV2}, schema, {severity: major}]
- ask: Extract the call's details as JSON. The call was on 2027-01-19.
  text: "Agent: name please?\nCaller: Yvonne Achebe, A-C-H-E-B-E\nAgent: and the policy?\nCaller: H P four four nine, two one seven\nCaller: pipe burst last night, kitchen floor's ruined. plumber charged three hundred and eighty dollars\nAgent: your claim is CL-90318, Derek will ring tomorrow"
  cases:
  - [{caller: Yvonne Achebe, policy: HP449217, claim: CL-90318}, id, {policy: HP449271}]
  - [{loss_date: "2027-01-18", cause: Burst pipe, costs_so_far: 380}, amount, {costs_so_far: 830}]
  - [{follow_up: {by: Derek, date: "2027-01-20"}, claim_type: water_damage, injuries: null}]
  - [{summary: A burst pipe damaged the kitchen floor., handler: Derek}, name, {handler: Darren}]
- ask: Read the form into JSON.
  text: "2026 W-2 Wage and Tax Statement\nEmployer: BLUE HERON LANDSCAPING INC  EIN 47-2918305\nEmployee: LUIS A ORTEGA  SSN XXX-XX-4182\n77 FENWICK LN, CARY NC 27511\n1 Wages 48210.75  2 Fed tax 4388.00\n4 SS tax 2989.07  6 Medicare 699.06\n13 Retirement plan [ ]"
  cases:
  - [{year: 2026, employer: Blue Heron Landscaping Inc, ein: 47-2918305}, id, {ein: 47-2913805}]
  - [{wages: 48210.75, federal_tax: 4388, social_security_tax: 2989.07, medicare_tax: 699.06}, amount, {wages: 48120.75}]
  - [{employee: {first: Luis, middle: A, last: Ortega, ssn_last4: "4182"}, retirement_plan: false}]
  - [{street: 77 Fenwick Lane, city: Cary, zip: "27511", state_tax: null}, invented, {state_tax: 1904.5}]
- ask: Extract the ticket as JSON.
  text: "TRENITALIA Frecciarossa 9527\nMilano Centrale 10:10 > Roma Termini 13:49\n23 set 2027  Carrozza 7 Posto 12D  2ª Standard\nPNR K7W2NP  ROSSI GIULIA  Super Economy € 39,90 non rimborsabile"
  cases:
  - [{train: "9527", from: Milano Centrale, to: Roma Termini, departure: "2027-09-23T10:10", arrival: "2027-09-23T13:49"}, date, {departure: "2027-07-23T10:10"}]
  - [{passenger: Giulia Rossi, pnr: K7W2NP, coach: 7, seat: 12D}, name, {passenger: Giulia Russo}]
  - [{price: 39.9, currency: EUR, refundable: false, class: second}, amount, {price: 49.9}]
  - [{operator: Trenitalia, origin_city: Milan, destination_city: Rome, duration_minutes: 219}]
- ask: Extract the payslip as JSON.
  text: "Lönespecifikation mars 2027, Norrsken Teknik AB\nElin Åkesson, anst.nr 1048\nMånadslön 41 500,00\nÖvertid 6 tim 2 160,00\nSkatt -10 478,00\nNetto 33 182,00 kr, utbetalas 2027-03-25"
  cases:
  - [{employee: Elin Åkesson, employee_no: "1048", employer: Norrsken Teknik AB, period: "2027-03"}, name, {employee: Elin Andersson}]
  - [{gross: 43660, tax: 10478, net: 33182, currency: SEK}, amount, {net: 33812}]
  - [{earnings: [{type: salary, amount: 41500}, {type: overtime, hours: 6, amount: 2160}], paid_on: "2027-03-25"}, cut, {_cut: 0.9}]
  - [{base_salary: 41500, pension: null, language: sv}]
- ask: Get the citation as JSON.
  text: "Okonkwo, T., Haas, M.-L., & Zhou, Y. (2026). Sleep debt and wayfinding in shift workers. J. Appl. Cogn. Res., 41(3), 212-29. doi:10.5512/jacr.2026.0413. N = 184 nurses; errors rose by a third (p < .01)."
  cases:
  - [{title: Sleep debt and wayfinding in shift workers, authors: [T. Okonkwo, M.-L. Haas, Y. Zhou], year: 2026}, name, {authors: [T. Okonkwo, M.-L. Haas, J. Smith]}]
  - [{volume: 41, issue: 3, first_page: 212, last_page: 229, doi: 10.5512/jacr.2026.0413}, id, {doi: 10.5512/jacr.2026.0431}]
  - [{url: "https://doi.org/10.5512/jacr.2026.0413", type: journal-article, pmid: null}]
  - [{sample_size: 184, population: nurses, p_below: 0.01}, amount, {sample_size: 148}]
- ask: Extract the penalty notice as JSON.
  text: "London Borough of Camden PCN CU48201937\nVehicle YD68 PXR, grey Skoda, seen in Gower St on 3rd Nov 2027 at 2.17pm. Code 12: parked in a residents' bay. Charge £130, halved if paid by 16/11/2027. camden.gov.uk/pay-pcn"
  cases:
  - [{pcn: CU48201937, plate: YD68PXR, make: Škoda, issued_at: "2027-11-03T14:17"}, id, {plate: YD68PRX}]
  - [{amount: 130, discounted: 65, discount_until: "2027-11-16"}, date, {discount_until: "2027-11-26"}]
  - [{pay_url: "https://camden.gov.uk/pay-pcn", authority: London Borough of Camden}, url, {pay_url: "https://camden-parking.co.uk/pay"}]
  - [{street: Gower Street, code: "12", officer: null}]
- ask: Recipe to JSON please.
  text: "Nan's soda bread (serves eight). 3½ cups flour, 1 1/2 tsp baking soda, ¾ tsp salt, 400ml buttermilk. Ten minutes to mix, then 425°F for 40-45 min. From Maureen Doyle."
  cases:
  - [{title: "Nan's Soda Bread", servings: 8, author: Maureen Doyle, calories: null}, invented, {calories: 215}]
  - [{ingredients: [{name: flour, qty: 3.5, unit: cup}, {name: baking soda, qty: 1.5, unit: tsp}, {name: salt, qty: 0.75, unit: tsp}, {name: buttermilk, qty: 400, unit: ml}]}]
  - [{prep_minutes: 10, bake_minutes: 45, total_minutes: 55, oven_f: 425}, amount, {oven_f: 375}]
  - [{cuisine: Irish, vegetarian: true, allergens: [gluten, milk]}]
- ask: 提取快递信息，输出JSON。
  text: "顺丰速运 运单号 SF1402 8837 6619\n收件人：王晓梅 138 1024 7765 杭州市西湖区文三路259号\n寄件人：李强\n茶具 2件 3.2公斤 运费 ¥46 保价 1200元\n2027年6月8日"
  cases:
  - [{tracking: SF140288376619, carrier: 顺丰速运, date: "2027-06-08"}, id, {tracking: SF140288736619}]
  - [{recipient: 王晓梅, phone: "13810247765", city: 杭州市, address: 西湖区文三路259号}, name, {recipient: 张丽华}]
  - [{pieces: 2, weight_kg: 3.2, fee: 46, insured_value: 1200, currency: CNY}, amount, {fee: 64}]
  - [{sender: {name: 李强, phone: null}, contents: 茶具}]
- ask: Extract the policy schedule as JSON.
  text: "Tui Insurance NZ - Pet cover PET-0093-4471\nHolder: Hemi & Sarah Walker. Pet: Biscuit, beagle, M, 4 yrs\nCover 15/05/2027 to 14/05/2028. Limit $15k a year, excess $200, we pay 80%. Premium $31.40 a fortnight. Dental excluded."
  cases:
  - [{policy: PET-0093-4471, holders: [Hemi Walker, Sarah Walker], start: "2027-05-15", end: "2028-05-14"}, date, {end: "2028-06-14"}]
  - [{pet: {name: Biscuit, species: dog, breed: Beagle, age: 4}, microchip: null}, invented, {microchip: "953010004471820"}]
  - [{limit: 15000, excess: 200, copay_pct: 20, currency: NZD}, amount, {excess: 250}]
  - [{premium: 31.4, frequency: fortnightly, annual_premium: 816.4, exclusions: [Dental]}]
- ask: Extract the deal from this news item as JSON.
  text: "BERLIN, Sept 7, 2027 - Battery recycler Kreisvolt has raised €42m in a Series B led by Northzone, with Bayern Kapital joining. Founded in 2022 by Lukas Brandner and Aylin Demir, it has 85 staff and plans a plant near Leipzig."
  cases:
  - [{company: Kreisvolt, round: Series B, amount: 42000000, currency: EUR}, amount, {amount: 24000000}]
  - [{lead: Northzone, investors: [Northzone, Bayern Kapital], valuation: null}, name, {investors: [Northzone, Sequoia Capital]}]
  - [{founders: [Lukas Brandner, Aylin Demir], founded: 2022, employees: 85, announced: "2027-09-07"}, cut, {_cut: 0.6}]
  - [{sector: cleantech, country: Germany, use_of_funds: A plant near Leipzig}]
- ask: Extract the quote as JSON.
  types: {total: number}
  text: "Ridgeline Roofing estimate E-3306 for Mrs. Odette Laval, 10/12/2027, good for 30 days\nTear-off 2,400\nShingles 22 sq @ 385 8,470\nGutters (optional) 1,150\nTotal w/o gutters $10,870. Half down. 10 yr warranty"
  cases:
  - [{contractor: Ridgeline Roofing, number: E-3306, client: Odette Laval, total: 10870}, amount, {total: 10780}]
  - [{date: "2027-10-12", valid_until: "2027-11-11", warranty_years: 10}, date, {valid_until: "2027-12-11"}]
  - [{total: 10870, down_payment: 5435, total_with_options: 12020}, schema, {total: "10,870 USD"}]
  - [{lines: [{item: Tear-off, cost: 2400}, {item: Shingles, cost: 8470}, {item: Gutters, cost: 1150, optional: true}]}]
- ask: Extract the registration form as JSON.
  enums: {ticket: [student, standard, vip]}
  text: "GeoConf 2027 registration\nName: dr. ingrid SØRLIE\nOrg: NTNU\nEmail: ingrid.sorlie [at] ntnu.no\n( ) Student (x) Standard 495 ( ) VIP\nWorkshop add-on 120: yes\nDiet: no gluten pls\nPhone:"
  cases:
  - [{name: Ingrid Sørlie, organisation: NTNU, email: ingrid.sorlie@ntnu.no, phone: null}, invented, {phone: "+47 735 95 000"}]
  - [{ticket: standard, workshop: true, total_fee: 615}, amount, {total_fee: 651}]
  - [{event: GeoConf 2027, title: Dr., dietary: [gluten-free]}]
- tools:
    get_bill: {bill_id: string}
    apply_credit: {account_no: string, amount: number, memo: string}
    remove_addon: {msisdn: string, addon_code: string}
    change_plan: {msisdn: string, plan_id: string, effective: [now, next_cycle]}
    set_spend_cap: {msisdn: string, cap_gbp: number}
    order_sim: {msisdn: string, address: string, postcode: string}
    send_sms: {to: string, text: string}
    network_status: {postcode: string}
    kb_search: {q: string}
  chat:
  - system: "Care agent for Pebble Mobile UK. Today: Wed 10 March 2027. You may credit half of a first out-of-bundle roaming charge."
  - user: "why is my bill 112 quid?!! its normally about 40. number is 07700 900418"
  - {call: [lookup_account, {msisdn: "+447700900418"}], result: '{"account_no":"A-66019374","holder":"Gareth Pugh","lines":[{"msisdn":"+447700900418","plan":"PL_20GB","addons":["INS_GOLD"]},{"msisdn":"+447700900762","label":"Cerys","plan":"PL_5GB","addons":["MUSIC_PASS"]}],"bills":["B2703-88142","B2702-71930"],"upgrades":["PL_50GB","PL_UNL"]}'}
  - {call: [get_bill, {bill_id: B2703-88142}], result: "Plans 28.00\nInsurance 8.50\nMusic pass 4.99\nRoaming data, Switzerland (Cerys) 70.60\nTotal 112.09"}
  - assistant: "It's roaming on Cerys's line. I can credit half of that."
  - user: "school ski trip, of course. ok do that, cap her at a tenner and bin the music thing. bin my insurance too and put me on unlimited from next bill. shes lost her sim as well, send one to her mums, 7 heol y bryn, caerphilly cf83 2nl. signal's rubbish at work btw (NP10 8QQ). text me what you did, and was last month ok?"
  cases:
  - [apply_credit, {account_no: A-66019374, amount: 35.3, memo: 50% goodwill on roaming}, amount, {amount: 38.3}]
  - [set_spend_cap, {msisdn: "+447700900762", cap_gbp: 10}, id, {msisdn: "+447700900726"}]
  - [remove_addon, {msisdn: "+447700900762", addon_code: MUSIC_PASS}, tool, {_tool: cancel_addon}]
  - [remove_addon, {msisdn: "+447700900418", addon_code: INS_GOLD}, id, {addon_code: INS_PREMIUM}]
  - [change_plan, {msisdn: "+447700900418", plan_id: PL_UNL, effective: next_cycle}, schema, {effective: next_bill}]
  - [order_sim, {msisdn: "+447700900762", address: "7 Heol y Bryn, Caerphilly", postcode: CF83 2NL}, address, {postcode: CF83 3NL}]
  - [network_status, {postcode: NP10 8QQ}]
  - [get_bill, {bill_id: B2702-71930}, id, {bill_id: B2702-88142}]
  - [send_sms, {to: "+447700900418", text: "Pebble: we are crediting £35.30, leaving £76.79 to pay."}, phone, {to: "+447700900481"}]
  - [kb_search, {q: is Switzerland in the EU roaming zone}]
  - [kb_search, {q: cancel insurance notice period}]
- tools:
    read_file: {path: string, "start_line?": integer, "end_line?": integer}
    write_file: {path: string, content: string}
    edit_file: {path: string, old: string, new: string}
    grep: {pattern: string, "path?": string}
    shell: {command: string, "timeout_ms?": integer}
    add_dependency: {name: string, "dev?": boolean}
    git_show: {sha: string}
    create_branch: {name: string}
  chat:
  - system: You are a coding agent in /home/ines/kiln-api (Node, pnpm).
  - user: "webhook tests are red since yesterday, can u look. fix on a branch + regression test pls"
  - {call: [shell, {command: "git ls-files src test && git log --oneline -2"}], result: "src/app.ts\nsrc/webhooks/verify.ts\nsrc/webhooks/retryQueue.ts\nsrc/lib/clock.ts\ntest/webhooks/verify.spec.ts\ntest/fixtures/charge_paid.json\n9c41e7b use ms timestamps in clock\n2fa80d3 add retry backoff"}
  - {call: [shell, {command: pnpm test}], result: "FAIL test/webhooks/verify.spec.ts > accepts fresh signature\nSignatureExpired\n at verify (src/webhooks/verify.ts:47:11)\n 46| if (now() - ts > 300) {\nError: Cannot find package 'p-retry' imported from src/webhooks/retryQueue.ts\nTests 2 failed | 31 passed"}
  cases:
  - [read_file, {path: src/webhooks/verify.ts, start_line: 25, end_line: 70}, path, {path: src/webhooks/signature.ts}]
  - [read_file, {path: /home/ines/kiln-api/src/lib/clock.ts}, path, {path: /home/ines/kiln-api/src/utils/clock.ts}]
  - [read_file, {path: package.json}]
  - [read_file, {path: test/fixtures/charge_paid.json}, path, {path: test/fixtures/charge_succeeded.json}]
  - [git_show, {sha: 9c41e7b}, id, {sha: 9c14e7b}]
  - [add_dependency, {name: p-retry}, package, {name: p-retry-backoff}]
  - [grep, {pattern: 'now\(\)', path: src}, schema, {_drop: pattern}]
  - [create_branch, {name: fix/webhook-timestamp-units}, tool, {_tool: git_checkout}]
  - [edit_file, {path: src/webhooks/verify.ts, old: now() - ts > 300, new: now() / 1000 - ts > 300}, path, {path: src/webhook/verifier.ts}]
  - [write_file, {path: test/webhooks/tolerance.spec.ts, content: "import { it, expect } from 'vitest';\nimport { now } from '../../src/lib/clock';\nit('is in ms', () => expect(now()).toBeGreaterThan(1e12));\n"}]
  - [shell, {command: pnpm test test/webhooks/verify.spec.ts, timeout_ms: 120000}, schema, {timeout_ms: 2m}]
  - [shell, {command: pnpm exec tsc --noEmit}]
- tools:
    pod_logs: {namespace: string, pod: string, "tail?": integer, "previous?": boolean}
    describe_node: {node: string}
    set_image: {namespace: string, deployment: string, image: string}
    scale: {namespace: string, deployment: string, replicas: integer}
    set_memory: {deployment: string, limit: string}
    promql: {query: string, "range?": string}
    ack_incident: {incident_id: string}
    silence: {alertname: string, duration_minutes: integer}
    fetch_url: {url: string}
    slack_post: {channel: string, text: string}
  chat:
  - system: "SRE copilot, cluster prod-eu. Updates go to #inc-media."
  - user: "PD Q2K7XW91HB: ThumbnailerCrashLoop firing, ns media. runbook https://wiki.lumora.dev/runbooks/thumbnailer-oom"
  - {call: [kubectl, {args: get pods -n media -o wide}], result: "thumbnailer-6d9f7c8b54-x2lqp 0/1 OOMKilled 14 ip-10-42-7-183\nthumbnailer-6d9f7c8b54-m8vtz 0/1 CrashLoopBackOff 12 ip-10-42-9-20\nuploader-59c7b6f4d-kk4rn 1/1 Running 0 ip-10-42-9-20"}
  - {call: [rollout_history, {deployment: thumbnailer}], result: "rev 40 ghcr.io/lumora/thumbnailer:3.11.4\nrev 41 ghcr.io/lumora/thumbnailer:3.12.0 (current) replicas=2 memory=768Mi"}
  - user: "ack it, shut the alert up for 2h, go back to the old image, double the mem and add 3 more pods to chew thru the backlog. grab logs first"
  cases:
  - [pod_logs, {namespace: media, pod: thumbnailer-6d9f7c8b54-x2lqp, tail: 200, previous: true}, id, {pod: thumbnailer-6d9f7c8b54-r7wds}]
  - [pod_logs, {namespace: media, pod: uploader-59c7b6f4d-kk4rn, tail: 100}, schema, {tail: all}]
  - [describe_node, {node: ip-10-42-7-183}, id, {node: ip-10-42-7-138}]
  - [set_image, {namespace: media, deployment: thumbnailer, image: "ghcr.io/lumora/thumbnailer:3.11.4"}, id, {image: "ghcr.io/lumora/thumbnailer:3.11.9"}]
  - [scale, {namespace: media, deployment: thumbnailer, replicas: 5}, tool, {_tool: kubectl_scale}]
  - [set_memory, {deployment: thumbnailer, limit: 1536Mi}]
  - [promql, {query: 'max(container_memory_working_set_bytes{namespace="media"}) by (pod)', range: 6h}]
  - [ack_incident, {incident_id: Q2K7XW91HB}, id, {incident_id: Q2K7WX91HB}]
  - [silence, {alertname: ThumbnailerCrashLoop, duration_minutes: 120}]
  - [fetch_url, {url: "https://wiki.lumora.dev/runbooks/thumbnailer-oom"}, url, {url: "https://wiki.lumora.dev/runbooks/rollback"}]
  - [slack_post, {channel: "#inc-media", text: "thumbnailer 3.12.0 is OOMing. Rolling back, next update in 15 min."}, schema, {_drop: channel}]
- tools:
    search_flights: {origin: string, destination: string, date: string, adults: integer, "cabin?": [economy, premium, business]}
    book_offer: {offer_id: string, travellers: array, total: number, currency: string}
    seat_map: {offer_id: string}
    search_hotels: {city: string, check_in: string, check_out: string, "max_nightly?": number}
    cancel_booking: {reference: string}
    add_loyalty: {airline: string, number: string}
    weather: {lat: number, lon: number}
    email_itinerary: {to: string}
    fx: {from: string, to: string, amount: number}
  chat:
  - system: Travel assistant. Today is Monday 5 April 2027.
  - user: "me (Noor Haddad) + husband Sami Haddad, toronto to lisbon may 14, 6 nights there from the 15th then 3 in porto, fly home from porto the day we check out. hotels under 180 a night"
  - {call: [search_flights, {origin: YYZ, destination: LIS, date: "2027-05-14", adults: 2}], result: '[{"id":"off_7Hq2Zk","flight":"TP258","stops":0,"per_adult":684.35,"currency":"CAD"},{"id":"off_3Bn9Wd","flight":"S4 322","stops":1,"per_adult":571.10,"currency":"CAD"}]'}
  - user: "the direct one. can i see seats? my TAP miles no is 418 226 905. oh and cancel the madrid hotel we had, conf HX7R4M. send everything to noor.h@fastmail.com. whats 500 bucks in euros, and is it warm there rn"
  cases:
  - [book_offer, {offer_id: off_7Hq2Zk, travellers: [{given: Noor, family: Haddad}, {given: Sami, family: Haddad}], total: 1368.7, currency: CAD}, amount, {total: 1386.7}]
  - [seat_map, {offer_id: off_7Hq2Zk}, id, {offer_id: off_7Hq2Xm}]
  - [search_flights, {origin: OPO, destination: YYZ, date: "2027-05-24", adults: 2, cabin: economy}, schema, {cabin: coach}]
  - [search_hotels, {city: Lisbon, check_in: "2027-05-15", check_out: "2027-05-21", max_nightly: 180}, amount, {max_nightly: 230}]
  - [search_hotels, {city: Porto, check_in: "2027-05-21", check_out: "2027-05-24", max_nightly: 180}]
  - [cancel_booking, {reference: HX7R4M}, id, {reference: HX7R4N}]
  - [add_loyalty, {airline: TP, number: "418226905"}, id, {number: "418262905"}]
  - [weather, {lat: 38.7223, lon: -9.1393}]
  - [email_itinerary, {to: noor.h@fastmail.com}, email, {to: noor.haddad@fastmail.com}]
  - [fx, {from: CAD, to: EUR, amount: 500}]
- tools:
    sepa_transfer: {from_account: string, iban: string, name: string, amount: number, "reference?": string, "execute_on?": string}
    move_money: {from_account: string, to_account: string, amount: number}
    list_transactions: {account_id: string, from: string, to: string}
    dispute: {transaction_id: string, reason: [fraud, duplicate, not_received]}
    freeze_card: {card_id: string}
    set_atm_limit: {card_id: string, daily_limit: number}
    request_money: {contact: string, amount: number, message: string}
  chat:
  - system: Banking-Assistent der Isarbank. Heute ist Dienstag, 18.05.2027.
  - user: "Zeig mal Konten und letzte Umsätze"
  - {call: [overview, {}], result: '{"accounts":[{"id":"acc_giro_5512","balance":4310.22},{"id":"acc_spar_9047","balance":12800}],"cards":[{"id":"crd_81f3","type":"visa"},{"id":"crd_20ac","type":"girocard"}],"tx":[{"id":"tx_770412","text":"Trattoria Nino","amount":-138.60},{"id":"tx_770455","text":"GAMEKEYZ LTD (Visa)","amount":-249.99}]}'}
  - user: "gamekeyz war ich nicht!! Visa sperren, und April bitte auch durchschauen. Dann: Malerbetrieb Oberle 1.487,50 € auf DE44 5001 0517 5407 3249 31, Rechnung 27-0391, aber erst am Freitag. 2k aufs Sparkonto. Beim Italiener waren wir zu dritt, fordere den Anteil von jule.k@posteo.de und Timo (0171 3920045) an. Girocard Limit auf dreihundert"
  cases:
  - [sepa_transfer, {from_account: acc_giro_5512, iban: DE44500105175407324931, name: Malerbetrieb Oberle, amount: 1487.5, reference: Rechnung 27-0391, execute_on: "2027-05-21"}, id, {iban: DE44500105175407342931}]
  - [move_money, {from_account: acc_giro_5512, to_account: acc_spar_9047, amount: 2000}, amount, {amount: 2500}]
  - [list_transactions, {account_id: acc_giro_5512, from: "2027-04-01", to: "2027-04-30"}]
  - [list_transactions, {account_id: acc_spar_9047, from: "2027-04-01", to: "2027-05-18"}]
  - [dispute, {transaction_id: tx_770455, reason: fraud}, id, {transaction_id: tx_770456}]
  - [freeze_card, {card_id: crd_81f3}, tool, {_tool: block_card}]
  - [set_atm_limit, {card_id: crd_20ac, daily_limit: 300}, schema, {daily_limit: "300 EUR"}]
  - [request_money, {contact: jule.k@posteo.de, amount: 46.2, message: Dein Anteil Trattoria Nino}, amount, {amount: 48.2}]
  - [request_money, {contact: "+491713920045", amount: 46.2, message: Essen bei Nino}, phone, {contact: "+491713920054"}]
- tools:
    create_event: {title: string, start: string, end: string, "attendees?": array, "timezone?": string, "location?": string}
    move_event: {event_id: string, start: string}
    delete_event: {event_id: string, "notify?": boolean}
    reply: {message_id: string, body: string}
    forward: {message_id: string, to: array}
    archive: {message_ids: array}
    search_mail: {query: string, "max_results?": integer}
    remind: {text: string, at: string}
    create_label: {name: string, "color?": string}
  chat:
  - system: "Assistant to Priya Raman (priya@oakline.vc), Chicago. Now: Thu 2027-06-03 08:40."
  - user: whats on fire
  - {call: [briefing, {}], result: "MAIL\n18f2a9c07d Wes Okafor <wes@tidalgrid.io>: 45 min next Tuesday? zoom.us/j/88412093376\n18f2a7e311 Hollis LLP <billing@hollis.law>: May invoice\n18f29b44e0 PitchWeekly newsletter\n18f2990c5a Delta promo\nTODAY\nev_k2m81 11:00 1:1 Marco Bell <marco@oakline.vc>\nev_p07xd 15:00 Vendor demo"}
  - user: "wes tues at 2 works, add marco, tell him. push marco today by 90 min, kill the demo. invoice -> ap@oakline.vc. archive junk. block tmrw 9-12 for the LP letter, nudge me an hr before wes. dig up the deck he sent last month and make a label for them"
  cases:
  - [create_event, {title: Tidalgrid / Oakline, start: "2027-06-08T14:00:00-05:00", end: "2027-06-08T14:45:00-05:00", attendees: [wes@tidalgrid.io, marco@oakline.vc], location: "https://zoom.us/j/88412093376"}, email, {attendees: [wes@tidalgrid.com, marco@oakline.vc]}]
  - [create_event, {title: "Focus: LP letter", start: "2027-06-04T09:00:00", end: "2027-06-04T12:00:00", timezone: America/Chicago}]
  - [move_event, {event_id: ev_k2m81, start: "2027-06-03T12:30:00-05:00"}, id, {event_id: ev_k2m18}]
  - [delete_event, {event_id: ev_p07xd, notify: true}, tool, {_tool: cancel_meeting}]
  - [reply, {message_id: 18f2a9c07d, body: "Hi Wes, Tuesday June 8 at 2pm CT works. Marco will join. Priya"}, id, {message_id: 18f2a9d51b}]
  - [forward, {message_id: 18f2a7e311, to: [ap@oakline.vc]}, email, {to: [accounts@oakline.vc]}]
  - [archive, {message_ids: [18f29b44e0, 18f2990c5a]}, schema, {message_ids: "18f29b44e0,18f2990c5a"}]
  - [search_mail, {query: "from:wes@tidalgrid.io has:attachment after:2027/05/01", max_results: 10}]
  - [remind, {text: Call with Wes in one hour, at: "2027-06-08T13:00:00-05:00"}, schema, {_drop: at}]
  - [create_label, {name: Deals/Tidalgrid, color: "#4a86e8"}]
- tools:
    update_opportunity: {id: string, "amount?": number, "stage?": [discovery, proposal, negotiation, won, lost], "close_date?": string}
    create_contact: {account_id: string, first_name: string, last_name: string, email: string, "title?": string}
    update_contact: {id: string, phone: string}
    log_call: {record_id: string, minutes: integer, notes: string}
    create_task: {owner_id: string, subject: string, due: string}
    create_quote: {opportunity_id: string, lines: array, "discount_pct?": number}
    enrich: {domain: string}
    soql: {query: string}
  chat:
  - system: CRM copilot for rep 005Dn000004Tq1. Date 2027-09-14 (Tue).
  - user: "just off a half hour w/ Brightwater Dairy, pull them up"
  - {call: [search, {term: Brightwater}], result: '{"account":{"Id":"001Dn00000Kx7pA","Website":"www.brightwaterdairy.coop"},"opps":[{"Id":"006Dn00000Bv3Lm","Name":"Fleet tracking","Amount":36000},{"Id":"006Dn00000Bv9Qe","Name":"Cold chain pilot"}],"contacts":[{"Id":"003Dn00000Hh52c","Name":"Lou Ferrante"}],"pricebook":[{"sku":"FLT-PRO","annual":480}]}'}
  - user: "fleet is now 110 trucks on pro w 10% off, we're negotiating, should close end of quarter. quote it. pilot's dead. new CFO anika sorensen asorensen@ same domain as the site. lou's new cell (608) 555-0173. remind me to send the MSA thurs. how big are they anyway? and what else do I have closing this month"
  cases:
  - [update_opportunity, {id: 006Dn00000Bv3Lm, amount: 47520, stage: negotiation, close_date: "2027-09-30"}, amount, {amount: 48250}]
  - [update_opportunity, {id: 006Dn00000Bv9Qe, stage: lost}, schema, {stage: Closed Lost}]
  - [create_contact, {account_id: 001Dn00000Kx7pA, first_name: Anika, last_name: Sorensen, email: asorensen@brightwaterdairy.coop, title: Chief Financial Officer}, email, {email: anika.sorensen@brightwater.com}]
  - [update_contact, {id: 003Dn00000Hh52c, phone: "+16085550173"}, phone, {phone: "+16085550137"}]
  - [log_call, {record_id: 006Dn00000Bv3Lm, minutes: 30, notes: "Scope up to 110 trucks, 10% discount. Pilot dropped."}, id, {record_id: 006Dn00000Bv4Rt}]
  - [create_task, {owner_id: 005Dn000004Tq1, subject: Send MSA to Brightwater, due: "2027-09-16"}]
  - [create_quote, {opportunity_id: 006Dn00000Bv3Lm, lines: [{sku: FLT-PRO, quantity: 110, unit_price: 480}], discount_pct: 10}, amount, {lines: [{sku: FLT-PRO, quantity: 110, unit_price: 450}]}]
  - [enrich, {domain: brightwaterdairy.coop}, url, {domain: brightwaterfarms.com}]
  - [soql, {query: "SELECT Name, Amount FROM Opportunity WHERE OwnerId='005Dn000004Tq1' AND CloseDate=THIS_MONTH"}]
- tools:
    web_search: {query: string, "num?": integer, "since_year?": integer}
    open_page: {url: string}
    find_in_page: {text: string}
    resolve_doi: {doi: string}
    get_arxiv: {arxiv_id: string}
    save_note: {filename: string, content: string}
    calculator: {expression: string}
  chat:
  - user: "doing a council brief on whether white roofs actually cool cities. need proper sources, ideally last 5 yrs (it's 2027)"
  - {call: [web_search, {query: cool roofs urban heat evidence}], result: "1. Cool roofs across 14 cities - https://www.urbanclimatelab.org/papers/cool-roofs-14?utm_source=srch - doi:10.5555/ucl.2025.0417\n2. Albedo trade-offs in winter - arXiv:2503.11872v2\n3. Phoenix pilot - https://heatready.example.gov/pilot/results"}
  - {call: [open_page, {url: "https://heatready.example.gov/pilot/results"}], result: "Roof surface fell 22°F on average. 640 buildings, cost $3.1M. Links: [Full report](/files/pilot-final-2026.pdf) [Methods](/pilot/methods)"}
  - user: "good, go deeper on all three and keep notes"
  cases:
  - [open_page, {url: "https://www.urbanclimatelab.org/papers/cool-roofs-14"}, url, {url: "https://www.urbanclimatelab.org/papers/cool-roofs-meta-analysis"}]
  - [open_page, {url: "https://heatready.example.gov/files/pilot-final-2026.pdf"}, url, {url: "https://heatready.example.gov/files/pilot-final-2025.pdf"}]
  - [open_page, {url: "https://heatready.example.gov/pilot/methods"}, url, {url: "https://heatready.example.gov/pilot/costs"}]
  - [open_page, {url: "https://arxiv.org/abs/2503.11872"}, url, {url: "https://arxiv.org/abs/2503.11278"}]
  - [resolve_doi, {doi: 10.5555/ucl.2025.0417}, id, {doi: 10.1016/j.uclim.2024.101893}]
  - [get_arxiv, {arxiv_id: "2503.11872"}, id, {arxiv_id: "2504.11872"}]
  - [web_search, {query: cool roof winter heating penalty meta-analysis, num: 10, since_year: 2022}]
  - [web_search, {query: "site:epa.gov heat island cool roofs"}, tool, {_tool: google_scholar}]
  - [find_in_page, {text: air temperature}]
  - [calculator, {expression: 3100000 / 640}]
  - [save_note, {filename: notes/cool-roofs.md, content: "Phoenix: surface down 22°F (12°C), about $4,840 a building."}]
- tools:
    run_sql: {warehouse: string, sql: string, "max_rows?": integer}
    describe_table: {table: string}
    get_query_result: {query_id: string}
    load_csv: {uri: string, target_table: string}
    trigger_dag: {dag_id: string, "run_date?": string}
    add_chart: {dashboard_id: integer, kind: [line, bar, table], title: string}
    share_dashboard: {dashboard_id: integer, email: string}
  chat:
  - system: Analytics agent. Use warehouse ANALYST_XS. Today 2027-07-07.
  - user: "churn on dashboard 2184 looks way off for june, hana (hana.vu@trelo.app) is asking"
  - {call: [list_tables, {}], result: "mart.subscriptions\nmart.churn_monthly\nraw.stripe_events\nstaging.plan_map"}
  - {call: [dag_status, {}], result: "stripe_ingest_daily FAILED 2027-06-29 (dump kept at s3://trelo-landing/stripe/2027-06-29/events.csv.gz)\ndbt_marts_nightly SUCCESS, last query 01b7c2e4-0003-9f1a"}
  - user: ah. load that dump somewhere temporary, compare, rerun whats needed, then chart it and share w her
  cases:
  - [describe_table, {table: raw.stripe_events}, id, {table: raw.stripe_invoices}]
  - [describe_table, {table: mart.churn_monthly}, tool, {_tool: get_schema}]
  - [run_sql, {warehouse: ANALYST_XS, sql: "select * from mart.churn_monthly limit 12"}, id, {warehouse: COMPUTE_WH}]
  - [run_sql, {warehouse: ANALYST_XS, sql: "select count(*) from raw.stripe_events", max_rows: 1000}]
  - [get_query_result, {query_id: 01b7c2e4-0003-9f1a}, id, {query_id: 01b7c2e4-0004-9f1a}]
  - [load_csv, {uri: "s3://trelo-landing/stripe/2027-06-29/events.csv.gz", target_table: staging.tmp_stripe_20270629}, path, {uri: "s3://trelo-raw/stripe/2027-06-29/events.csv.gz"}]
  - [trigger_dag, {dag_id: stripe_ingest_daily, run_date: "2027-06-29"}, id, {dag_id: stripe_backfill}]
  - [trigger_dag, {dag_id: dbt_marts_nightly}]
  - [add_chart, {dashboard_id: 2184, kind: line, title: Monthly churn (corrected)}, schema, {kind: area}]
  - [share_dashboard, {dashboard_id: 2184, email: hana.vu@trelo.app}, id, {dashboard_id: 2148}]
- tools:
    book_slot: {patient_id: string, slot_id: string, reason: string}
    cancel_appointment: {appointment_id: string}
    find_slots: {provider_id: string, from: string, to: string}
    update_insurance: {patient_id: string, payer: string, member_id: string}
    record_vitals: {patient_id: string, weight_kg: number}
    request_refill: {rx_number: string, pharmacy: string}
    take_payment: {patient_id: string, amount: number}
    fax_records: {patient_id: string, fax: string}
    find_patient: {last_name: string, dob: string}
  chat:
  - system: Front desk agent, Maple Row Clinic. Today is Monday, Aug 9 2027.
  - user: "This is Walter Brandt, born 3/22/51. Can't make Wednesday."
  - {call: [find_patient, {last_name: Brandt, dob: "1951-03-22"}], result: '{"id":"MRN0048213","appts":[{"id":"AP-90318","date":"2027-08-11","provider":"prv_osei","for":"BP check"}],"open":[{"slot":"sl_0813_0930"},{"slot":"sl_0813_1415"}],"rx":[{"no":"6620418","drug":"lisinopril 20mg"}],"owed":[35.00,62.40]}'}
  - user: "Friday afternoon then. I'm on Humana now, card says H 5530 8821. Nurse wanted my weight, 194 lbs. Low on the blood pressure pills, Walgreens on Dexter. I'll pay both bills. My heart doctor wants my chart, fax 734-555-0119. And anything next week with the same doctor for my wife Ilse Brandt? July 4th 1953"
  cases:
  - [book_slot, {patient_id: MRN0048213, slot_id: sl_0813_1415, reason: Blood pressure check}, id, {slot_id: sl_0813_1500}]
  - [cancel_appointment, {appointment_id: AP-90318}, id, {appointment_id: AP-90381}]
  - [find_slots, {provider_id: prv_osei, from: "2027-08-16", to: "2027-08-20"}]
  - [update_insurance, {patient_id: MRN0048213, payer: Humana, member_id: H55308821}, id, {member_id: H55308812}]
  - [record_vitals, {patient_id: MRN0048213, weight_kg: 88.0}]
  - [request_refill, {rx_number: "6620418", pharmacy: Walgreens (Dexter)}, schema, {rx_number: 6620418}]
  - [take_payment, {patient_id: MRN0048213, amount: 97.4}, amount, {amount: 94.7}]
  - [fax_records, {patient_id: MRN0048213, fax: "+1-734-555-0119"}, phone, {fax: "+1-734-555-0191"}]
  - [find_patient, {last_name: Brandt, dob: "1953-07-04"}]
- tools:
    search_products: {query: string, "max_price?": number, "sort?": [relevance, price, rating]}
    add_to_cart: {product_id: string, quantity: integer}
    remove_line: {line_id: string}
    apply_coupon: {code: string}
    set_delivery: {address: string, date: string}
    set_tip: {amount: number}
    checkout: {cart_id: string, payment_method: string}
  chat:
  - system: Grocery agent. It's Thursday 2027-10-07.
  - user: "taco night saturday, 12 ppl, 3 tacos each"
  - {call: [search_products, {query: taco ingredients}], result: "p_40218 Corn tortillas 12ct $2.79\np_11873 Ground beef 1 lb $5.49\np_72905 Hass avocado each $1.10\np_30566 Cotija 10oz $4.99"}
  - {call: [view_cart, {}], result: '{"cart":"c_9XkP2","lines":[{"line":"ln_1","name":"Oat milk"},{"line":"ln_2","name":"Cilantro"}],"payment":["pm_visa_4417","pm_amex_1009"]}'}
  - user: "enough tortillas, 4 lb beef, half dozen avos, the cheese. NO cilantro. find a mild salsa under 5 bucks + something for dessert. code fall15. bring it that morning to 2290 W Juniper Ave #4, Flagstaff. tip eight dollars, amex"
  cases:
  - [add_to_cart, {product_id: p_40218, quantity: 3}, id, {product_id: p_40281}]
  - [add_to_cart, {product_id: p_11873, quantity: 4}, schema, {quantity: 4 lb}]
  - [add_to_cart, {product_id: p_72905, quantity: 6}]
  - [add_to_cart, {product_id: p_30566, quantity: 1}, id, {product_id: p_58112}]
  - [remove_line, {line_id: ln_2}, id, {line_id: ln_3}]
  - [search_products, {query: mild salsa, max_price: 5, sort: rating}]
  - [search_products, {query: frozen churros}]
  - [apply_coupon, {code: FALL15}, id, {code: FALL20}]
  - [set_delivery, {address: "2290 West Juniper Avenue, Unit 4, Flagstaff, AZ", date: "2027-10-09"}, address, {address: "2920 West Juniper Avenue, Unit 4, Flagstaff, AZ"}]
  - [set_tip, {amount: 8}, amount, {amount: 18}]
  - [checkout, {cart_id: c_9XkP2, payment_method: pm_amex_1009}, id, {payment_method: pm_amex_4417}]
- tools:
    set_light: {entity_id: string, brightness_pct: {type: integer, minimum: 0, maximum: 100}, "kelvin?": integer, "rgb?": array}
    set_temperature: {entity_id: string, celsius: number}
    lock: {entity_id: string}
    set_cover: {entity_id: string, position: integer}
    play: {entity_id: string, query: string, "volume?": number}
    timer: {seconds: integer, "label?": string}
    guest_code: {entity_id: string, code: string, expires: string}
    create_scene: {name: string, entities: array}
  chat:
  - system: "Home voice agent. Fri 2027-11-12 19:05.\nlight.den_lamp on\nlight.nursery_ceiling off\nlight.porch off\nclimate.downstairs 18.5\nclimate.nursery 19\nlock.side_door unlocked\ncover.den_blinds 100\nmedia_player.nursery_sonos idle"
  - user: "ok um den lamp dim and warm, blinds halfway, porch full on orange. downstairs to 70 fahrenheit, baby's room up a degree and play rain sounds quietly in there. lock the side door and give the sitter code four eight one nine till sunday 6pm. 25 min for the rice. save the den stuff as a scene"
  cases:
  - [set_light, {entity_id: light.den_lamp, brightness_pct: 25, kelvin: 2700}, id, {entity_id: light.den_floor_lamp}]
  - [set_light, {entity_id: light.porch, brightness_pct: 100, rgb: [255, 140, 0]}, schema, {brightness_pct: 255}]
  - [set_cover, {entity_id: cover.den_blinds, position: 50}, tool, {_tool: close_blinds}]
  - [set_temperature, {entity_id: climate.downstairs, celsius: 21.1}]
  - [set_temperature, {entity_id: climate.nursery, celsius: 20}, id, {entity_id: climate.baby_room}]
  - [play, {entity_id: media_player.nursery_sonos, query: gentle rain sounds, volume: 0.15}]
  - [lock, {entity_id: lock.side_door}, id, {entity_id: lock.front_door}]
  - [guest_code, {entity_id: lock.side_door, code: "4819", expires: "2027-11-14T18:00:00"}, id, {code: "4891"}]
  - [timer, {seconds: 1500, label: Rice}, schema, {seconds: "25:00"}]
  - [create_scene, {name: Cozy Den, entities: [light.den_lamp, cover.den_blinds]}]
- tools:
    set_salary: {employee_id: string, annual: number, effective: string}
    award_bonus: {employee_id: string, amount: number}
    decide_leave: {request_id: string, decision: [approve, reject], "comment?": string}
    change_manager: {employee_id: string, manager_id: string}
    get_employee: {employee_id: string}
    start_onboarding: {name: string, personal_email: string, start_date: string, cost_center: string}
    open_requisition: {title: string, cost_center: string, salary_min: number, salary_max: number}
    policy_search: {query: string}
  chat:
  - system: People ops agent. Today 2027-02-17. The user is manager E10233.
  - user: show my team
  - {call: [get_team, {manager: E10233}], result: "id,name,salary,cost_center,pending\nE11408,Tobias Lind,72000,CC-4410,\nE11952,Mei Tanaka,81500,CC-4410,LV-2027-0388\nE12077,Ravi Nair,64000,CC-4410,LV-2027-0402"}
  - user: "tobias gets 4% from the 1st. mei 2.5k spot bonus + ok her leave. ravi's clashes with launch so no, and he'll report to mei now. Chloe Adeyemi signed! starts mar 15, chloe.ade@outlook.com. also open a sr QA role 75-90k. is tobias eligible for sabbatical yet?"
  cases:
  - [set_salary, {employee_id: E11408, annual: 74880, effective: "2027-03-01"}, amount, {annual: 75880}]
  - [award_bonus, {employee_id: E11952, amount: 2500}, amount, {amount: 25000}]
  - [decide_leave, {request_id: LV-2027-0388, decision: approve}, schema, {decision: approved}]
  - [decide_leave, {request_id: LV-2027-0402, decision: reject, comment: Overlaps with the launch.}, id, {request_id: LV-2027-0420}]
  - [change_manager, {employee_id: E12077, manager_id: E11952}, id, {manager_id: E11925}]
  - [start_onboarding, {name: Chloe Adeyemi, personal_email: chloe.ade@outlook.com, start_date: "2027-03-15", cost_center: CC-4410}, email, {personal_email: chloe.adeyemi@outlook.com}]
  - [open_requisition, {title: Senior QA Engineer, cost_center: CC-4410, salary_min: 75000, salary_max: 90000}]
  - [get_employee, {employee_id: E11408}]
  - [policy_search, {query: sabbatical eligibility tenure}]
- tools:
    track_container: {container_no: string}
    book_truck: {container_no: string, pickup_date: string, deliver_to: object, weight_kg: number}
    pay_charge: {bl_number: string, amount: number, currency: string}
    get_document: {path: string}
    amend_customs: {entry_no: string, hs_code: string}
    notify: {email: string, message: string}
    port_congestion: {unlocode: string}
    vessel_position: {imo: string}
  chat:
  - system: Freight desk agent. Today Wed 2027-04-21.
  - user: where's the tile order for Verhoeven
  - {call: [find_shipment, {consignee: Verhoeven}], result: '{"bl":"MEDUVL884120","containers":[{"no":"MSCU7741903","status":"discharged Rotterdam","gross_t":21.4,"demurrage":{"days":4,"eur_per_day":85}},{"no":"TGHU2208657","status":"at sea, for Antwerp","imo":"9839284"}],"customs":"27NL0004418K","docs":["/docs/VL884120/packing_list.pdf","/docs/VL884120/ci_0917.pdf"],"contact":"inkoop@verhoeventegels.nl"}'}
  - user: "pay the demurrage, truck it tomorrow to Kanaaldijk 58, 5683 CR Best. broker says HS should be 6907.21, check docs and fix. chase the 2nd box, is that port backed up? tell the customer"
  cases:
  - [pay_charge, {bl_number: MEDUVL884120, amount: 340, currency: EUR}, amount, {amount: 425}]
  - [book_truck, {container_no: MSCU7741903, pickup_date: "2027-04-22", deliver_to: {street: Kanaaldijk 58, postcode: 5683CR, city: Best, country: NL}, weight_kg: 21400}, address, {deliver_to: {street: Kanaalweg 58, postcode: 5683CR, city: Best, country: NL}}]
  - [track_container, {container_no: TGHU2208657}, id, {container_no: TGHU2208675}]
  - [get_document, {path: /docs/VL884120/ci_0917.pdf}, path, {path: /docs/VL884120/commercial_invoice.pdf}]
  - [get_document, {path: /docs/VL884120/packing_list.pdf}]
  - [amend_customs, {entry_no: 27NL0004418K, hs_code: "690721"}, id, {hs_code: "690722"}]
  - [notify, {email: inkoop@verhoeventegels.nl, message: "Uw eerste container wordt op 22 april geleverd."}, email, {email: info@verhoeventegels.nl}]
  - [port_congestion, {unlocode: BEANR}]
  - [vessel_position, {imo: "9839284"}]
- tools:
    view: {file_path: string}
    ls: {dir: string}
    glob: {pattern: string}
    pip_install: {packages: array}
    bash: {cmd: string}
    create: {file_path: string, text: string}
    get_issue: {repo: string, number: integer}
    open_pr: {repo: string, head: string, base: string, title: string}
  chat:
  - user: "repo is fieldnotes/birdcount, issue 312. excel export crashes on a fresh install, and the config won't load either"
  - {call: [bash, {cmd: "tree -L 2; git branch"}], result: ".\n├── birdcount\n│   ├── cli.py\n│   ├── export.py\n│   └── settings.py\n├── pyproject.toml\n└── tests\n    └── test_export.py\n  main\n* fix-312-deps"}
  - {call: [bash, {cmd: python -m birdcount.cli export; pytest -q}], result: "File \"birdcount/settings.py\", line 3\nModuleNotFoundError: No module named 'yaml'\nE ImportError: Missing optional dependency 'openpyxl'."}
  cases:
  - [view, {file_path: birdcount/export.py}, path, {file_path: birdcount/exporters/excel.py}]
  - [view, {file_path: ./birdcount/settings.py}, path, {file_path: ./birdcount/config.py}]
  - [view, {file_path: tests/test_export.py}, path, {file_path: tests/test_settings.py}]
  - [view, {file_path: pyproject.toml}]
  - [ls, {dir: .}, tool, {_tool: list_directory}]
  - [glob, {pattern: "**/*.y*ml"}]
  - [pip_install, {packages: [openpyxl]}, package, {packages: [openpyxl-export]}]
  - [pip_install, {packages: [PyYAML]}, package, {packages: [yaml-loader-py]}]
  - [bash, {cmd: pytest tests/test_export.py -x -q}, cut, {_cut: 0.7}]
  - [create, {file_path: tests/test_imports.py, text: "def test_imports():\n    import birdcount.settings\n"}]
  - [get_issue, {repo: fieldnotes/birdcount, number: 312}, id, {number: 321}]
  - [open_pr, {repo: fieldnotes/birdcount, head: fix-312-deps, base: main, title: Declare missing dependencies}, id, {repo: fieldnotes/bird-counter}]
- tools:
    unlock_user: {upn: string}
    reset_mfa: {upn: string}
    add_to_group: {upn: string, group_id: string}
    wipe_device: {serial: string}
    signin_logs: {upn: string, hours: integer}
    block_ip: {ip: string}
    assign_asset: {asset_tag: string, upn: string}
    update_ticket: {key: string, status: [open, pending, resolved], comment: string}
    kb: {query: string}
  chat:
  - system: IT helpdesk agent at Corvane.
  - user: "ITSD-7731: Femi left his laptop on a train and now he's locked out"
  - {call: [directory, {q: Femi}], result: '{"upn":"f.balogun@corvane.com","locked":true,"manager":"s.reyes@corvane.com","devices":[{"type":"laptop","serial":"C02ZK4LMQ6LR"},{"type":"phone","serial":"F17XW0PBJC"}],"failed_logins":[{"ip":"203.0.113.84","n":19}],"spares":["LT-0932"],"groups_available":{"loaner-devices":"grp-5e71a0"}}'}
  - user: "id verified on video. do the needful, give him the spare + loaner group, check last 3 days of logins, his managers too"
  cases:
  - [wipe_device, {serial: C02ZK4LMQ6LR}, id, {serial: C02ZK4LMQ6RL}]
  - [unlock_user, {upn: f.balogun@corvane.com}, email, {upn: femi.balogun@corvane.com}]
  - [reset_mfa, {upn: f.balogun@corvane.com}, tool, {_tool: reset_password}]
  - [block_ip, {ip: 203.0.113.84}, address, {ip: 203.0.113.48}]
  - [signin_logs, {upn: f.balogun@corvane.com, hours: 72}]
  - [signin_logs, {upn: s.reyes@corvane.com, hours: 72}]
  - [assign_asset, {asset_tag: LT-0932, upn: f.balogun@corvane.com}, id, {asset_tag: LT-0933}]
  - [add_to_group, {upn: f.balogun@corvane.com, group_id: grp-5e71a0}, schema, {_drop: upn}]
  - [update_ticket, {key: ITSD-7731, status: pending, comment: Wipe requested; spare to be collected.}, id, {key: ITSD-7713}]
  - [kb, {query: lost laptop GDPR 72 hour notification}]
- tools:
    crear_factura: {cliente_id: string, concepto: string, base: number, iva_pct: number, vencimiento: string}
    registrar_cobro: {factura: string, importe: number, fecha: string}
    enviar_recordatorio: {factura: string, email: string}
    crear_cliente: {nombre: string, nif: string, "pais?": string}
    registrar_gasto: {descripcion: string, importe: number, categoria: [viajes, software, oficina]}
    informe_iva: {ejercicio: integer, trimestre: integer}
    ver_factura: {factura: string}
  chat:
  - system: Asistente contable. Hoy es 6 de octubre de 2027. IVA 21 %, vencimiento a 30 días.
  - user: qué tengo pendiente?
  - {call: [pendientes, {}], result: "F27-081 | cli_204 Bodegas Arce | 1.815,00 € | pagos@bodegasarce.es\nF27-088 | cli_317 Nubeplan | 726,00 € | admin@nubeplan.io"}
  - user: "arce pagó la mitad ayer. a nubeplan dale un toque (enséñame esa factura) y hazles otra: 14 horas a 55. cliente nuevo Talleres Goikoa SL, B-48.771.203. apunta el AVE, 43,15 ida y lo mismo la vuelta, y figma 16€. y sácame el iva del trimestre pasado"
  cases:
  - [registrar_cobro, {factura: F27-081, importe: 907.5, fecha: "2027-10-05"}, amount, {importe: 905.7}]
  - [enviar_recordatorio, {factura: F27-088, email: admin@nubeplan.io}, email, {email: pagos@nubeplan.io}]
  - [ver_factura, {factura: F27-088}, id, {factura: F27-089}]
  - [crear_factura, {cliente_id: cli_317, concepto: Servicios profesionales (14 h), base: 770, iva_pct: 21, vencimiento: "2027-11-05"}, amount, {base: 790}]
  - [crear_cliente, {nombre: Talleres Goikoa S.L., nif: B48771203, pais: ES}, id, {nif: B48717203}]
  - [registrar_gasto, {descripcion: AVE ida y vuelta, importe: 86.3, categoria: viajes}, schema, {categoria: transporte}]
  - [registrar_gasto, {descripcion: Suscripción Figma, importe: 16, categoria: software}]
  - [informe_iva, {ejercicio: 2027, trimestre: 3}]
- tools:
    create_work_order: {unit_id: string, vendor_id: string, description: string, urgency: [routine, urgent]}
    post_charge: {lease_id: string, amount: number, label: string}
    return_deposit: {lease_id: string, amount: number, mail_to: string}
    offer_renewal: {lease_id: string, monthly_rent: number, months: integer}
    text_tenant: {phone: string, body: string}
    publish_listing: {unit_id: string, rent: number, headline: string}
    get_ledger: {lease_id: string}
  chat:
  - system: Property manager's agent. Late fee is 5% of rent.
  - {call: [rent_roll, {building: Elm Court}], result: "U-2A L-5518 Ortiz rent 1640 LATE 312-555-0142\nU-3C L-5102 Kim rent 1725 ends Jan 31 312-555-0188\nU-1B L-4877 Doyle rent 1500 moved out, deposit 1500\nvendors: V-031 Ace Plumbing, V-058 BrightCoat Painting"}
  - user: "late fee for ortiz + a polite text, have they been late before? kim has no hot water, get someone today and let her know. offer her another year at +60. doyle gets deposit less 185 cleaning, 77 Larch Ln, Madison WI 53704. repaint his and list at 1595"
  cases:
  - [post_charge, {lease_id: L-5518, amount: 82, label: Late fee}, amount, {amount: 75}]
  - [text_tenant, {phone: "3125550142", body: "Hi, a reminder that rent of $1,640 is overdue. An $82 fee applies."}, phone, {phone: "3125550124"}]
  - [text_tenant, {phone: 312-555-0188, body: We are sending a plumber today.}]
  - [get_ledger, {lease_id: L-5518}]
  - [create_work_order, {unit_id: U-3C, vendor_id: V-031, description: No hot water, urgency: urgent}, id, {vendor_id: V-013}]
  - [create_work_order, {unit_id: U-1B, vendor_id: V-058, description: Turnover repaint, urgency: routine}, schema, {urgency: low}]
  - [offer_renewal, {lease_id: L-5102, monthly_rent: 1785, months: 12}, amount, {monthly_rent: 1795}]
  - [return_deposit, {lease_id: L-4877, amount: 1315, mail_to: "77 Larch Ln, Madison, WI 53704"}, address, {mail_to: "77 Birch Ln, Madison, WI 53704"}]
  - [publish_listing, {unit_id: U-1B, rent: 1595, headline: Freshly painted apartment at Elm Court}]
- tools:
    navigate: {url: string}
    click: {ref: string}
    type_text: {ref: string, text: string}
    select_option: {ref: string, value: string}
    upload: {ref: string, file: string}
    scroll: {direction: [up, down], "pixels?": integer}
    wait: {seconds: number}
    screenshot: {"full_page?": boolean}
  chat:
  - user: "renew my parking permit for a year on parking.eastmere.gov.uk. permit RP/204471, reg is lk19 vnd, proof of address is ~/Documents/council_tax_27.pdf. check the prices first"
  - {call: [navigate, {url: "https://parking.eastmere.gov.uk"}], result: "- textbox \"Permit number\" [ref=e14]\n- textbox \"Registration\" [ref=e17]\n- combobox \"Length\" [ref=e21]: 6 months, 12 months\n- button \"Upload proof\" [ref=e25]\n- button \"Accept cookies\" [ref=e3]\n- link \"Prices\" /permits/charges-2027\n- button \"Continue\" [ref=e31]"}
  cases:
  - [click, {ref: e3}]
  - [click, {ref: e31}, id, {ref: e32}]
  - [type_text, {ref: e14, text: RP/204471}, id, {text: RP/204417}]
  - [type_text, {ref: e17, text: LK19 VND}, id, {ref: e18}]
  - [select_option, {ref: e21, value: 12 months}, tool, {_tool: choose}]
  - [upload, {ref: e25, file: ~/Documents/council_tax_27.pdf}, path, {file: ~/Downloads/proof_of_address.pdf}]
  - [navigate, {url: "https://parking.eastmere.gov.uk/permits/charges-2027"}, url, {url: "https://parking.eastmere.gov.uk/permits/prices"}]
  - [scroll, {direction: down, pixels: 600}, schema, {direction: bottom}]
  - [wait, {seconds: 2}]
  - [screenshot, {full_page: true}]
- tools:
    set_budget: {campaign_id: string, daily_budget: number}
    pause_campaign: {campaign_id: string}
    get_report: {campaign_id: string, start: string, end: string}
    create_ad: {campaign_id: string, headline: string, final_url: string}
    add_negatives: {campaign_id: string, keywords: array}
    create_promo: {code: string, percent_off: integer}
  chat:
  - system: Ads assistant for Stoke & Sole. Today 2027-11-22.
  - {call: [list_campaigns, {}], result: '[{"id":"19044827","name":"Boots search","daily":120,"url":"https://stokeandsole.com/c/boots"},{"id":"19051163","name":"Sandals","daily":45},{"id":"19060398","name":"Brand","daily":30}]'}
  - user: "why is sandals still on lol. stop it and give its budget to boots. brand up by half. new boots ad for black friday, make up a 20% code, block the freebie hunters. and last 7 days on boots + october on brand"
  cases:
  - [pause_campaign, {campaign_id: "19051163"}, id, {campaign_id: "19051136"}]
  - [set_budget, {campaign_id: "19044827", daily_budget: 165}, amount, {daily_budget: 185}]
  - [set_budget, {campaign_id: "19060398", daily_budget: 45}, schema, {campaign_id: 19060398}]
  - [create_ad, {campaign_id: "19044827", headline: "Black Friday: 20% Off Boots", final_url: "https://stokeandsole.com/c/boots"}, url, {final_url: "https://stokeandsole.com/black-friday"}]
  - [create_promo, {code: BOOTS20, percent_off: 20}, amount, {percent_off: 25}]
  - [add_negatives, {campaign_id: "19044827", keywords: [free, giveaway, second hand]}]
  - [get_report, {campaign_id: "19044827", start: "2027-11-15", end: "2027-11-21"}]
  - [get_report, {campaign_id: "19060398", start: "2027-10-01", end: "2027-10-31"}, tool, {_tool: get_metrics}]
- ask: Extract the invoice data as JSON. ISO dates, plain numbers, null if absent.
  text: "Holzwerk Brenner GmbH · Sägeweg 12 · 79100 Freiburg\nUSt-IdNr. DE 281 447 903\nAn: Café Morgenrot\nRechnung Nr. HB-27/1142 vom 08.03.2027\n4 Tischplatte Eiche à 289,00 = 1.156,00\n1 Lieferung 65,00\nNetto 1.221,00\n19 % MwSt 231,99\nGesamt 1.452,99 €\nZahlbar in 14 Tagen. IBAN DE12 6805 0101 0013 4478 20"
  cases:
  - [{invoice_number: HB-27/1142, date: "2027-03-08", total: 1452.99, currency: EUR}, total, {total: 1425.99}]
  - [{vendor: {name: Holzwerk Brenner GmbH, vat_id: DE281447903, country: DE}, iban: DE12680501010013447820}, id, {iban: DE12680501010013447802}]
  - [{items: [{description: Tischplatte Eiche, qty: 4, unit_price: 289, amount: 1156}, {description: Lieferung, qty: 1, unit_price: 65, amount: 65}]}, cut, {_cut: 0.8}]
  - [{customer: Café Morgenrot, net: 1221, tax_rate: 0.19, tax: 231.99, po_number: null}, invented, {po_number: PO-20318}]
  - [{issued: "2027-03-08", due_date: "2027-03-22", terms_days: 14}]
- ask: Read this receipt for an expense claim. JSON only.
  enums: {category: [meals, travel, lodging, other]}
  text: "THE COPPER SKILLET\n914 Main St Boise ID\n04/17/27 7:42 PM Chk 3381 Srv: Dee\n2 BURGER 31.00\n1 COBB SLD 14.50\n2 ICED TEA 7.00\nSUBTL 52.50\nTAX 3.15\nTIP 11.00\nTOTAL 66.65\nMC ****7204"
  cases:
  - [{merchant: The Copper Skillet, date: "2027-04-17", total: 66.65, currency: USD, category: meals}, date, {date: "2027-04-14"}]
  - [{subtotal: 52.5, tax: 3.15, tip: 11, total: 66.65}, total, {total: 65.66}]
  - [{payment_method: Mastercard, last4: "7204", time: "19:42"}, id, {last4: "7240"}]
  - [{items: [{name: Burger, qty: 2, unit_price: 15.5}, {name: Cobb Salad, qty: 1, unit_price: 14.5}, {name: Iced Tea, qty: 2, unit_price: 3.5}]}]
  - [{address: {street: 914 Main St, city: Boise, state: ID}, phone: null}, invented, {phone: 208-555-0164}]
- ask: Parse the CV into JSON.
  text: "MARTA KOWALCZYK\nGdańsk | m.kowalczyk@proton.me | +48 601 224 870\nSr. Data Engineer, Allegro, Sept 2022 - present\nBI Developer, Lufthansa Systems, Mar 2019 - Aug 2022\nMSc Computer Science, Gdańsk University of Technology, 2018\nSpark, Airflow, Postgres, k8s. Polish native, English C1"
  cases:
  - [{name: Marta Kowalczyk, email: m.kowalczyk@proton.me, phone: "+48601224870"}, name, {name: Marta Kowalska}]
  - [{jobs: [{company: Allegro, title: Senior Data Engineer, start: "2022-09", end: null}, {company: Lufthansa Systems, title: BI Developer, start: "2019-03", end: "2022-08"}]}, cut, {_cut: 0.9}]
  - [{degree: MSc, school: Gdańsk University of Technology, graduated: 2018, gpa: null}, date, {graduated: 2017}]
  - [{skills: [Apache Spark, Airflow, PostgreSQL, Kubernetes], seniority: senior}]
  - [{city: Gdańsk, country: Poland, linkedin: null}, invented, {linkedin: linkedin.com/in/martakowalczyk}]
- ask: Extract the contract's key terms as JSON.
  text: "This Services Agreement is made the 1st day of June, 2027 between Halden Analytics Ltd (company no. 09931274) (\"Supplier\") and Quayside Foods plc (\"Customer\"). The term is two (2) years and renews automatically unless either party gives ninety days' notice. Fees: £4,250 per month. Liability shall not exceed one hundred and fifty thousand pounds. The laws of England and Wales apply. Signed: R. Achterberg, Director."
  cases:
  - [{supplier: Halden Analytics Ltd, customer: Quayside Foods plc, effective_date: "2027-06-01"}, name, {customer: Quayside Holdings plc}]
  - [{term_months: 24, auto_renews: true, notice_days: 90}, amount, {notice_days: 60}]
  - [{monthly_fee: 4250, currency: GBP, liability_cap: 150000}, amount, {liability_cap: 100000}]
  - [{governing_law: England and Wales, company_number: "09931274", signatory: R. Achterberg}, id, {company_number: "09931724"}]
  - [{annual_value: 51000, summary: "A two-year services deal that renews itself, with capped liability."}]
- ask: Return the lab results as JSON.
  enums: {flag: [low, normal, high]}
  text: "Northgate Pathology  Acc# 27-118-04452\nPt: OYELARAN, Grace  DOB 11-Feb-1984 F\nCollected 28-Apr-2027 08:15  Req: Dr P. Whitcombe\nHb 10.9 g/dL (12.0-15.5) L\nFerritin 8 ug/L (15-150) L\nTSH 2.14 mIU/L (0.4-4.0)"
  cases:
  - [{patient: Grace Oyelaran, dob: "1984-02-11", sex: female}, date, {dob: "1984-11-02"}]
  - [{test: Hemoglobin, value: 10.9, unit: g/dL, ref_low: 12, ref_high: 15.5, flag: low}, amount, {value: 11.9}]
  - [{test: Ferritin, value: 8, unit: µg/L, flag: low}]
  - [{test: TSH, value: 2.14, unit: mIU/L, flag: normal}, schema, {flag: within_range}]
  - [{accession: 27-118-04452, collected_at: "2027-04-28T08:15:00", physician: Dr P. Whitcombe}, name, {physician: Dr P. Whitfield}]
- ask: Extrais l'annonce en JSON.
  text: "Réf. LY-5820 – Lyon 4e, Croix-Rousse. Beau T3 de 68,5 m², 2 chambres, 3e étage sans ascenseur, cave. 389 000 € FAI. Charges 1 140 €/an. DPE D. Libre au 1er septembre 2027. Agence Canut Immo, Élodie Marchand, 04 78 55 21 09."
  cases:
  - [{reference: LY-5820, price: 389000, currency: EUR, area_m2: 68.5}, total, {price: 398000}]
  - [{type: appartement, rooms: 3, bedrooms: 2, floor: 3, elevator: false}]
  - [{agency: Canut Immo, agent: Élodie Marchand, phone: "+33478552109"}, id, {phone: "+33478552190"}]
  - [{available_from: "2027-09-01", energy_class: D, year_built: null}, invented, {year_built: 1930}]
  - [{city: Lyon, district: Croix-Rousse, monthly_charges: 95}]
- ask: Triage this support email into JSON.
  enums: {priority: [low, medium, high], sentiment: [positive, neutral, negative]}
  text: "From: Bec Tran <bec@saltbushstudio.com.au>\nDate: Tue, 13 Jul 2027 09:12\nSubject: charged TWICE\n\nYou took $79 two times yesterday for inv INV-30977. Also since v5.2.1 export dies with ERR_4012 on my ipad. Sort it by Friday or we're gone.\nBec"
  cases:
  - [{customer: Bec Tran, email: bec@saltbushstudio.com.au, priority: high, sentiment: negative}, email, {email: bec@saltbushstudio.com}]
  - [{invoice_id: INV-30977, refund_due: 79, charged_on: "2027-07-12"}, id, {invoice_id: INV-30797}]
  - [{version: 5.2.1, error_code: ERR_4012, device: iPad, os_version: null}, invented, {os_version: iPadOS 19.3}]
  - [{summary: Double charge and a failing export; threatens to leave., tags: [billing, bug, churn_risk]}]
  - [{total_charged: 158, deadline: "2027-07-16", priority: high}, total, {total_charged: 168}]
- ask: Extract the booking as JSON.
  text: "Booking ref QJ8T2L  E-ticket 105-2291847730\nVIRTANEN/AINO MS\nAY1331 Helsinki (HEL) 22OCT27 08:00 - London Heathrow (LHR) 09:10 seat 14C\nAY1338 LHR 26OCT27 18:10 - HEL 23:00\n1 x 23kg. Fare EUR 212.00 Taxes 74.36 Total 286.36"
  cases:
  - [{pnr: QJ8T2L, passenger: Aino Virtanen, ticket: "1052291847730"}, id, {pnr: QJ8T2I}]
  - [{flight: AY1331, from: HEL, to: LHR, departs: "2027-10-22T08:00", seat: 14C}, date, {departs: "2027-10-23T08:00"}]
  - [{flight: AY1338, departs: "2027-10-26T18:10", seat: null}, invented, {seat: 16A}]
  - [{fare: 212, taxes: 74.36, total: 286.36, currency: EUR}, total, {total: 296.36}]
  - [{airline: Finnair, trip_type: round_trip, baggage_kg: 23}]
- ask: Turn the claim form into JSON.
  text: "MOTOR CLAIM\nPolicy: MP 7720 4418\nName: Declan O'Rourke\nWhen: 2nd Feb 2027 about half 5 in the evening\nVehicle: 2021 VW Golf, 211-D-40877\nWhat happened: stopped at lights on Naas Rd, van went into the back of me\nInjuries [ ] yes [x] no\nGarda ref: ____\nEstimate: bumper €840, paint €395"
  cases:
  - [{policy_number: MP77204418, claimant: Declan O'Rourke, incident_date: "2027-02-02"}, date, {incident_date: "2027-02-05"}]
  - [{make: Volkswagen, model: Golf, year: 2021, registration: 211-D-40877}, id, {registration: 211-D-40787}]
  - [{injuries: false, police_reference: null, time: "17:30"}, invented, {police_reference: PULSE-883120}]
  - [{estimate_total: 1235, currency: EUR}, total, {estimate_total: 1325}]
  - [{type: rear_end_collision, location: Naas Road, description: A van hit the car from behind at traffic lights.}]
- ask: Extract the bill's fields in JSON, with English keys.
  text: "LuceViva S.p.A. - Bolletta n. 2027/556102 del 12 maggio 2027\nIntestatario: Giulia Ferraro, Via Tasso 41, 80121 Napoli\nPOD IT001E84420917\nPeriodo 01/03/2027 - 30/04/2027, consumo 412 kWh\nEnergia 88,17 Trasporto 24,60 Imposte 19,73\nTotale € 132,50 entro il 01/06/2027"
  cases:
  - [{bill_number: 2027/556102, issued: "2027-05-12", due: "2027-06-01", total: 132.5}, date, {due: "2027-06-10"}]
  - [{holder: Giulia Ferraro, street: Via Tasso 41, postcode: "80121", city: Napoli}, address, {street: Via Tasso 14}]
  - [{meter_id: IT001E84420917, kwh: 412, period: {from: "2027-03-01", to: "2027-04-30"}}, amount, {kwh: 421}]
  - [{charges: [{label: Energy, amount: 88.17}, {label: Transport, amount: 24.6}, {label: Taxes, amount: 19.73}]}]
  - [{supplier: LuceViva S.p.A., utility: electricity, language: it}]
- ask: Structure this job post as JSON.
  enums: {work_mode: [onsite, hybrid, remote]}
  text: "Pinecone Robotics is hiring an Embedded SW Engineer (req R-2291) in Pittsburgh, PA. 3 days in office. $135-165k + equity. 5+ yrs C/C++, RTOS, CAN. No visa sponsorship. Apply by Aug 31, 2027 at pineconerobotics.com/jobs/2291"
  cases:
  - [{company: Pinecone Robotics, title: Embedded Software Engineer, work_mode: hybrid}, name, {company: Pinewood Robotics}]
  - [{salary_min: 135000, salary_max: 165000, currency: USD, period: year}, amount, {salary_max: 175000}]
  - [{min_years: 5, skills: [C, C++, RTOS, CAN], sponsorship: false}]
  - [{req_id: R-2291, deadline: "2027-08-31", url: "https://pineconerobotics.com/jobs/2291"}, url, {url: "https://pineconerobotics.com/careers/embedded"}]
  - [{city: Pittsburgh, state: Pennsylvania, recruiter: null}, invented, {recruiter: Sarah Mitchell}]
- ask: Extract the statement's transactions and balances as JSON. Debits are negative.
  text: "Harbour CU, acct ending 6630, January 2027\nOpening 2,104.18\n04 Jan PAYROLL NORTHWIND 3,250.00 CR\n06 Jan RENT J MALIK 1,400.00 DR\n19 Jan AMZN MKTP 63.47 DR\nClosing 3,890.71"
  cases:
  - [{opening: 2104.18, closing: 3890.71, account_last4: "6630"}, total, {closing: 3980.71}]
  - [{date: "2027-01-04", payer: Northwind, amount: 3250, category: income}, date, {date: "2027-01-14"}]
  - [{date: "2027-01-06", payee: J Malik, amount: -1400}, amount, {amount: -1450}]
  - [{date: "2027-01-19", merchant: Amazon, amount: -63.47, category: shopping}]
  - [{total_credits: 3250, total_debits: -1463.47, count: 3}, cut, {_cut: 0.75}]
- ask: Pull decisions and action items from these notes as JSON.
  text: "Launch sync, Mon 6 Sep 2027. Present: Ola, Jamal, Ruth (Kenji out)\n- launch slips to Oct 12\n- Jamal to fix PAY-418 by thurs\n- Ruth gets 3 print quotes, budget 6k, no date yet\n- next sync in two weeks"
  cases:
  - [{date: "2027-09-06", attendees: [Ola, Jamal, Ruth], absent: [Kenji]}, name, {attendees: [Ola, Jamal, Ruth, Simon]}]
  - [{owner: Jamal, task: Fix PAY-418, ticket: PAY-418, due: "2027-09-09"}, id, {ticket: PAY-481}]
  - [{owner: Ruth, task: Get three print quotes, budget: 6000, due: null}, invented, {due: "2027-09-24"}]
  - [{decision: The launch is postponed, launch_date: "2027-10-12"}, date, {launch_date: "2027-10-21"}]
  - [{title: Launch sync, next_meeting: "2027-09-20"}]
- ask: 領収書をJSONにしてください。
  text: "領収書 No. 004871\n2027年3月19日\n株式会社ミドリ企画 様\nホテル青葉 仙台\n宿泊 2泊 ¥19,600\n朝食 ¥2,400\n合計 ¥22,000(内消費税 ¥2,000)\n登録番号 T4370001029981"
  cases:
  - [{vendor: ホテル青葉 仙台, date: "2027-03-19", total: 22000, currency: JPY}, total, {total: 24000}]
  - [{receipt_no: "004871", registration_no: T4370001029981}, id, {registration_no: T4370001029918}]
  - [{customer: 株式会社ミドリ企画, nights: 2, tax: 2000}, name, {customer: 株式会社アオイ商事}]
  - [{items: [{name: 宿泊, amount: 19600}, {name: 朝食, amount: 2400}], payment_method: null}]
  - [{net: 20000, category: lodging}]
- ask: Extract product attributes as JSON, metric units.
  text: "Voltara TrekPower 600 (model VT-600X) portable power station. 576Wh LiFePO4, 600W output, 2x USB-C. Weighs 14.3 lb. Was $499.99, now $379! Five-year warranty. UPC 8 50041 22817 3. Slate grey. Only 4 left."
  cases:
  - [{brand: Voltara, model: VT-600X, upc: "850041228173"}, id, {model: VT-600S}]
  - [{price: 379, list_price: 499.99, currency: USD, in_stock: true}, amount, {price: 349}]
  - [{capacity_wh: 576, output_w: 600, usb_c_ports: 2, ip_rating: null}, invented, {ip_rating: IP65}]
  - [{weight_kg: 6.49, warranty_years: 5, color: Slate grey}]
  - [{title: Voltara TrekPower 600, category: Portable Power Stations}, cut, {_cut: 0.6}]
- ask: Extract the payslip as JSON.
  text: "Loonstrook juni 2027 - Van Dam Installatie B.V.\nMevr. S. el Amrani, pers.nr 00418\nBruto 3.640,00\nLoonheffing 742,33-\nPensioen 181,20-\nNetto 2.716,47\nBetaald 24-06-2027 op NL91 ABNA 0417 1643 00"
  cases:
  - [{employee: S. el Amrani, employee_no: "00418", employer: Van Dam Installatie B.V.}, name, {employee: S. el Mansouri}]
  - [{gross: 3640, net: 2716.47, currency: EUR}, total, {net: 2761.47}]
  - [{deductions: [{type: wage_tax, amount: 742.33}, {type: pension, amount: 181.2}], total_deductions: 923.53}]
  - [{period: "2027-06", paid_on: "2027-06-24", iban: NL91ABNA0417164300}, date, {paid_on: "2027-06-26"}]
- ask: Extract the figures in this news item as JSON.
  text: "OSLO, Nov 3 2027 - Fjellkraft ASA (FJK) said third-quarter revenue rose 12% to NOK 4.8 billion, while net loss narrowed to 37 million. CEO Ingrid Solheim said it will buy Sweden's Vindby AB for 620 million and cut about 150 jobs."
  cases:
  - [{company: Fjellkraft ASA, ticker: FJK, quarter: Q3 2027, revenue: 4800000000}, amount, {revenue: 4300000000}]
  - [{net_income: -37000000, growth_pct: 12, eps: null}, invented, {eps: -0.42}]
  - [{people: [{name: Ingrid Solheim, role: CEO}], published: "2027-11-03"}, name, {people: [{name: Astrid Solheim, role: CEO}]}]
  - [{event: acquisition, target: Vindby AB, target_country: SE, value_millions: 620}]
  - [{summary: Fjellkraft grew revenue and announced a purchase and job cuts., jobs_cut: 150}]
- ask: Extraia os dados da entrega em JSON.
  text: "Pedido 88.214 - rastreio QB472910385BR\nDestinatário: João Pedro Araújo, CPF 318.442.907-55\nRua das Acácias, 210, ap 32, Campinas/SP, CEP 13087-450\n3 volumes, 12,4 kg. Valor R$ 2.349,90. Entregue 15/07/2027 às 14h20, recebido por porteiro"
  cases:
  - [{pedido: "88214", rastreio: QB472910385BR, status: entregue}, id, {rastreio: QB472910358BR}]
  - [{nome: João Pedro Araújo, cpf: "31844290755"}]
  - [{rua: Rua das Acácias, numero: "210", cidade: Campinas, uf: SP, cep: 13087-450}, address, {cep: 13087-540}]
  - [{volumes: 3, peso_kg: 12.4, valor: 2349.9, moeda: BRL}, total, {valor: 2439.9}]
  - [{entregue_em: "2027-07-15T14:20:00", recebido_por: porteiro}, date, {entregue_em: "2027-07-16T14:20:00"}]
- ask: Extract the prescription as JSON.
  text: "Rx 0774120  5/9/2027 (US)\nPt Henry Sato\nAmoxicillin 500mg caps, 1 po TID x 10 days, #30, no refills\nAllergies: sulfa\nL. Abernathy MD, NPI 1487620953"
  cases:
  - [{patient: Henry Sato, rx_number: "0774120", date: "2027-05-09"}, name, {patient: Harry Sato}]
  - [{drug: Amoxicillin, strength_mg: 500, quantity: 30, refills: 0}, amount, {strength_mg: 250}]
  - [{route: oral, frequency: three times daily, duration_days: 10, form: capsule}]
  - [{prescriber: L. Abernathy, npi: "1487620953", allergies: [sulfa]}, invented, {allergies: [sulfa, latex]}]
- ask: Turn this incident write-up into JSON.
  enums: {severity: [sev1, sev2, sev3]}
  text: "INC-4471 (SEV 2). On 2027-08-03 from 14:05 to 15:32 UTC checkout-api returned 502s for 18% of requests after cert rotation on lb-eu-02. ~12,400 customers hit. IC: Yusuf Demir. Follow-up OPS-993."
  cases:
  - [{id: INC-4471, severity: sev2, service: checkout-api, commander: Yusuf Demir}, schema, {severity: major}]
  - [{start: "2027-08-03T14:05:00Z", end: "2027-08-03T15:32:00Z", duration_minutes: 87}]
  - [{error_rate: 0.18, customers: 12400, revenue_lost: null}, invented, {revenue_lost: 45000}]
  - [{root_cause: Certificate rotation on a load balancer, host: lb-eu-02, follow_ups: [OPS-993]}, id, {host: lb-eu-03}]
- ask: Make a JSON order from this message.
  text: "[Wed 2027-12-08] hey its Tash from Bloom & Bean, can we get 2 dozen croissants and 6 sourdough for tomorrow, 7am, back door 15 Wick Lane. usual 1.10 and 3.80 each? PO is bb-1208. ta x 07700 900233"
  cases:
  - [{customer: Bloom & Bean, contact: Tash, phone: "07700900233"}, name, {contact: Natasha Green}]
  - [{lines: [{item: croissant, qty: 24, price: 1.1}, {item: sourdough, qty: 6, price: 3.8}], total: 49.2}, total, {total: 52.4}]
  - [{delivery_date: "2027-12-09", time: "07:00", address: 15 Wick Lane, notes: Use the back door}, address, {address: 51 Wick Lane}]
  - [{po: BB-1208, email: null, intent: new_order}]
- tools:
    get_submission: {submission_id: string}
    set_grade: {submission_id: string, points: number, "comment?": string}
    extend_deadline: {assignment_id: string, student_id: string, due: string}
    announce: {course_id: string, text: string}
    create_quiz: {course_id: string, title: string, questions: integer, "minutes?": integer}
    list_students: {course_id: string, "page?": integer}
    search_library: {query: string}
  chat:
  - system: Teaching assistant for course BIO-214. Today is Tue 2027-03-02.
  - {call: [list_submissions, {assignment: asg_lab4}], result: "due 2027-03-01, out of 40\nsub_5510 st_881 Amara: 34 (draft grade)\nsub_5523 st_902 Ben: ungraded\nnone: st_917 Lucia"}
  - user: "amara's fine but +2 for the graph. show me ben's. lucia was ill, give her another week. tell everyone thursday's lab is in room 118, set up a short osmosis quiz and find a reading. who else is enrolled?"
  cases:
  - [set_grade, {submission_id: sub_5510, points: 36, comment: Two extra points for a clear graph.}]
  - [get_submission, {submission_id: sub_5523}, id, {submission_id: sub_5532}]
  - [extend_deadline, {assignment_id: asg_lab4, student_id: st_917, due: "2027-03-08"}]
  - [announce, {course_id: BIO-214, text: "This Thursday's lab (4 March) is in room 118."}]
  - [create_quiz, {course_id: BIO-214, title: Osmosis check-in, questions: 5, minutes: 10}]
  - [list_students, {course_id: BIO-214, page: 1}]
  - [search_library, {query: osmosis water potential introductory reading}]
