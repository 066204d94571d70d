# Model-written after the checks were last changed, and never tuned on. It leans to awkward cases.
# A case is a right call or extraction, then, if it has a wrong twin, the fault and what differs.
- part: recheck
  tools:
    Read: {file_path: string, "limit?": integer}
    Edit: {file_path: string, old_string: string, new_string: string}
    Write: {file_path: string, content: string}
    Bash: {command: string, "timeout?": integer}
    Grep: {pattern: string, "path?": string, "glob?": string}
    Glob: {pattern: string, "path?": string}
    WebFetch: {url: string, prompt: string}
  chat:
  - system: "You work in /home/ana/fleet."
  - user: "so the vue dashboard shows NaN km since we moved to fastapi 0.115, no idea why. prob the trips router? don't touch the db"
  - {call: [Bash, {command: "git status -s; tail api.log"}], result: " M web/src/views/TripList.vue\n?? api/scratch.py\n  File \"/home/ana/fleet/api/routers/trips.py\", line 31, in list_trips\nKeyError: 'distance_m'"}
  - {call: [Read, {file_path: /home/ana/fleet/api/routers/trips.py}], result: "1\tfrom ..schemas import TripOut\n2\tfrom api.geo.haversine import metres\n3\t# see docs/adr/0007-units.md"}
  cases:
  - [Read, {file_path: /home/ana/fleet/api/schemas.py}, path, {file_path: /home/ana/fleet/api/converters.py}]
  - [Read, {file_path: /home/ana/fleet/api/geo/haversine.py, limit: 120}, schema, {limit: all}]
  - [Read, {file_path: /home/ana/fleet/docs/adr/0007-units.md}, path, {file_path: /home/ana/fleet/docs/adr/0008-distances.md}]
  - [Read, {file_path: /home/ana/fleet/web/vite.config.ts}]
  - [Read, {file_path: /home/ana/fleet/api/main.py}]
  - [Edit, {file_path: /home/ana/fleet/web/src/views/TripList.vue, old_string: trip.distance, new_string: trip.distance_m / 1000}, path, {file_path: /home/ana/fleet/web/src/views/TripDetail.vue}]
  - [Write, {file_path: /home/ana/fleet/api/tests/test_units.py, content: "assert metres(0, 0, 0, 1) == 111195\n"}]
  - [Bash, {command: "curl -s localhost:8000/trips?limit=3 | jq .", timeout: 30000}, tool, {_tool: Terminal}]
  - [Grep, {pattern: "distance(_m)?", path: /home/ana/fleet/web/src/stores, glob: "*.{ts,vue}"}]
  - [Glob, {pattern: "**/test_*.py", path: /home/ana/fleet/api}]
  - [WebFetch, {url: "https://fastapi.tiangolo.com/release-notes/", prompt: What changed in 0.115?}]
- part: recheck
  tools:
    linear_update: {issueId: string, "stateId?": string, "estimate?": integer}
    gitlab_merge: {project_id: string, merge_request_iid: integer, "sha?": string}
    figma_node: {fileKey: string, nodeId: string}
    confluence_create: {spaceKey: string, title: string, "parentId?": string}
    add_reaction: {channel: string, timestamp: string, name: string}
    create_release: {tag_name: string, ref: string}
  chat:
  - user: "merge !214 in shop/web if green, mark DES-77 done, cut the next patch release. mock is figma.com/design/Xk3pQ9vTz1LmA8/Cart?node-id=120-455 ty"
  - {call: [status, {}], result: '{"mr":{"iid":214,"sha":"c0ffee41d9a7b3e2","pipeline":"success"},"latest_tag":"v3.8.1","states":[{"name":"Done","id":"9a1c7e52-03bd-4f6e-8a21-5d7c90e4b113"}],"wiki":"/spaces/ENG/pages/98342913/Releases","slack":"https://shop.slack.com/archives/C05T8RELS/p1799054411203918"}'}
  cases:
  - [gitlab_merge, {project_id: shop/web, merge_request_iid: 214, sha: c0ffee41d9a7b3e2}, id, {merge_request_iid: 241}]
  - [linear_update, {issueId: DES-77, stateId: 9a1c7e52-03bd-4f6e-8a21-5d7c90e4b113}, id, {stateId: 1b2d8f63-14ce-4a7f-9b32-6e8da1f5c224}]
  - [figma_node, {fileKey: Xk3pQ9vTz1LmA8, nodeId: "120:455"}, id, {fileKey: Yh7rW2bNc5KdE4}]
  - [confluence_create, {spaceKey: ENG, title: Release 3.8.2, parentId: "98342913"}]
  - [add_reaction, {channel: C05T8RELS, timestamp: "1799054411.203918", name: "+1"}]
  - [create_release, {tag_name: v3.8.2, ref: main}]
- part: recheck
  tools:
    start_return: {order_number: string, skus: array, method: [pickup, dropoff]}
    refund: {order_number: string, amount: number}
    reship: {order_number: string, address: string, "phone?": string}
    gift_card: {email: string, amount: number}
    search_products: {query: string, "size?": string, "max_price?": number}
  chat:
  - system: "You help Peak Outfitters' customers. Late parcels get 10% back. Return labels cost $6.50."
  - user: "Hello, my son ordered boots + socks for me (order 112-4471903) and they came a week late AND too small. I'm at 48 Larkspur Ln., Boise ID 83702 now. ruth_h1949@aol.com. 208 555 0164. Thank you, Ruth"
  - {call: [order, {n: 112-4471903}], result: "BT-TRL-8 Trail boot $129.95\nSK-WL-M Wool socks 2 x $14.00\nShipping $7.95\nTotal $165.90"}
  cases:
  - [start_return, {order_number: 112-4471903, skus: [BT-TRL-8], method: pickup}, id, {skus: [BT-HKR-9]}]
  - [refund, {order_number: 112-4471903, amount: 123.45}, amount, {amount: 139.95}]
  - [refund, {order_number: 112-4471903, amount: 16.59}, id, {order_number: 112-4471930}]
  - [refund, {order_number: 112-4471903, amount: 157.95}]
  - [reship, {order_number: 112-4471903, address: "48 Larkspur Lane, Boise, ID 83702", phone: 208-555-0164}, address, {address: "84 Lakeview Drive, Boise, ID 83702"}]
  - [gift_card, {email: ruth_h1949@aol.com, amount: 7.95}, email, {email: ruth.h@aol.com}]
  - [search_products, {query: trail boot wide, size: "8.5", max_price: 150}]
- part: recheck
  tools:
    pay_bill: {payee_id: string, from_account_id: string, amount: string, "date?": string}
    new_payee: {name: string, sort_code: string, account_number: string}
    dispute: {transaction_id: string, reason_code: string}
    statement: {account_id: string, month: string}
    standing_order: {to_account_id: string, amount: number, day_of_month: integer}
  chat:
  - user: "pay off the amex in full pls, put £2.5k a year into the ISA monthly, and add my plumber: K Doyle 40-47-84 / 7011 2938. also no clue what that 9.99 is"
  - {call: [overview, {}], result: "Current ac_01HZX4 £3,104.22\nISA ac_01HZY9 £8,000.00\nAmex py_553 owed £612.08 min £25.00\ntx_90c1e 02 Jan APPLE.COM/BILL -9.99"}
  cases:
  - [pay_bill, {payee_id: py_553, from_account_id: ac_01HZX4, amount: "612.08", date: "2027-01-08"}, amount, {amount: "621.80"}]
  - [new_payee, {name: K Doyle, sort_code: "404784", account_number: "70112938"}, id, {account_number: "70112983"}]
  - [dispute, {transaction_id: tx_90c1e, reason_code: UNRECOGNISED}, id, {transaction_id: tx_77b2a}]
  - [statement, {account_id: ac_01HZX4, month: 2026-12}]
  - [standing_order, {to_account_id: ac_01HZY9, amount: 208.33, day_of_month: 28}]
- part: recheck
  tools:
    find_slot: {attendees: array, duration_minutes: integer, before: string}
    cancel_event: {event_id: string}
    invite: {title: string, start: string, emails: array, "meeting_url?": string}
    hold_ferry: {sailing_id: string, vehicle_registration: string, passengers: integer}
    log_call: {lead_id: string, notes: string, "next_step_date?": string}
    update_lead: {lead_id: string, fields: object}
  chat:
  - user: "scrap thursday's demo, find 45 min w/ Yusuf and Bea next wk on my zoom. they're ~300 staff, budget 20-25k. unrelated: early ferry for us 4, car is 191-D-20418"
  - {call: [context, {}], result: "Demo Thu [AAMkAGI2TG93AAA=] Yusuf Kaya <y.kaya@orbis.com.tr>; Bea <bea@orbis.com.tr>\nzoom: https://us02web.zoom.us/j/84412207761?pwd=aB3x\nLead 00Q5g00000AbCdE\nsailings DUB-HOL-0805, DUB-HOL-1430"}
  cases:
  - [find_slot, {attendees: [y.kaya@orbis.com.tr, bea@orbis.com.tr], duration_minutes: 45, before: "2027-01-16"}, email, {attendees: [yusuf@orbis.com.tr]}]
  - [cancel_event, {event_id: AAMkAGI2TG93AAA=}]
  - [invite, {title: Orbis demo, start: "2027-01-12T14:00", emails: [bea@orbis.com.tr], meeting_url: "https://us02web.zoom.us/j/84412207761?pwd=aB3x"}, url, {meeting_url: "https://us02web.zoom.us/j/81234567890"}]
  - [hold_ferry, {sailing_id: DUB-HOL-0805, vehicle_registration: 191D20418, passengers: 4}, id, {sailing_id: DUB-HOL-0630}]
  - [log_call, {lead_id: 00Q5g00000AbCdE, notes: "Budget about 22,500", next_step_date: "2027-01-12"}]
  - [update_lead, {lead_id: 00Q5g00000AbCdE, fields: {NumberOfEmployees: 300, Amount: 25000, Rating: Warm}}, cut, {_cut: 0.9}]
- part: recheck
  tools:
    sql: {database: string, statement: string}
    cancel_backend: {pid: integer}
    snapshot: {db_instance_identifier: string, snapshot_identifier: string}
    patch_resources: {deployment: string, memory: string, cpu: string}
    goto: {url: string}
    click: {index: integer}
    thermostat: {device_id: string, celsius: number}
    run_scene: {scene_id: string}
  chat:
  - user: "db's crawling. snapshot first, kill the long query, give the worker more RAM. then check the vendor's status page. (and warm up the office, it's freezing)"
  - {call: [look, {}], result: " pid  | runtime  | db\n 40912 | 02:11:07 | crm_prod\n(1 row)\nrds: crm-prod-2\nworker OOMKilled limit 512Mi\n[17]<a href=\"https://status.paylane.io/\">Status</a>\nnest-7A21 Office 16.5; scene.focus_time"}
  cases:
  - [sql, {database: crm_prod, statement: "SELECT * FROM pg_locks WHERE pid = 40912 LIMIT 100"}]
  - [cancel_backend, {pid: 40912}, id, {pid: 40219}]
  - [snapshot, {db_instance_identifier: crm-prod-2, snapshot_identifier: crm-prod-2-before-kill}]
  - [patch_resources, {deployment: worker, memory: 1024Mi, cpu: 500m}]
  - [goto, {url: "https://status.paylane.io"}, url, {url: "https://status.paylane.io/incidents/x8k2m1"}]
  - [click, {index: 17}]
  - [thermostat, {device_id: nest-7A21, celsius: 21}, id, {device_id: nest-3C90}]
  - [run_scene, {scene_id: scene.focus_time}, id, {scene_id: scene.cosy_evening}]
- part: recheck
  ask: Extract the invoice as JSON.
  types: {total: number}
  text: "Bergström Måleri AB, Storgatan 4, 411 38 Göteborg\nFaktura 10458  Fakturadatum 2027-01-19  Förfaller 2027-02-18\nMålning 16 tim à 560,00 8 960,00\nFärg 1 340,00\nMoms 25% 2 575,00\nAtt betala 12 875:-\nBankgiro 5050-1055"
  cases:
  - [{vendor: Bergström Måleri AB, invoice_number: "10458", issue_date: "2027-01-19", due_date: "2027-02-18", total: 12875, currency: SEK}, amount, {total: 12785}]
  - [{lines: [{description: Painting, hours: 16, rate: 560, amount: 8960}, {description: Paint, amount: 1340}], subtotal: 10300, vat_amount: 2575}, amount, {vat_amount: 2755}]
  - [{address: {street: Storgatan 4, postal_code: "41138", city: Göteborg, country: Sweden}, bankgiro: 5050-1055, payment_terms_days: 30}]
- part: recheck
  ask: Read this receipt and answer in JSON.
  text: "SARAVANA BHAVAN, T.Nagar, Chennai-17\nGSTIN 33AABCS1429B1ZQ  Bill No: 2/7741  Dt: 09-Jan-27 8.15 PM\nMasala Dosa 2 240.00\nFilter Cof 3 135.00\nCGST 2.5% 9.38 SGST 2.5% 9.38\nR/off 0.24  Net Rs.394/-  UPI"
  cases:
  - [{merchant: Saravana Bhavan, gstin: 33AABCS1429B1ZQ, bill_no: 2/7741, date: "2027-01-09", time: "20:15", total: 394}, id, {gstin: 33AABCS1492B1ZQ}]
  - [{items: [{name: Masala Dosa, quantity: 2, unit_price: 120}, {name: Filter Coffee, quantity: 3, unit_price: 45}], tax: 18.76, subtotal: 375}, date, {date: "2027-01-19"}]
- part: recheck
  ask: Parse the CV. Reply with JSON only.
  text: "Camille N'Diaye — Cheffe de projet\n06 12 44 90 31 · camille.ndiaye@laposte.net · Lyon 7e\nDepuis sept. 2022 : Decathlon, équipe de 6\n2018-2022 : Capgemini, consultante\nMaster, Université Lumière Lyon 2 (2018). Anglais courant (TOEIC 945). Jira, SQL, Figma"
  cases:
  - [{name: Camille N'Diaye, phone: "+33612449031", email: camille.ndiaye@laposte.net, city: Lyon, title: Project Manager}, phone, {phone: "+33612449013"}]
  - [{jobs: [{company: Decathlon, from: 2022-09, to: null}, {company: Capgemini, role: Consultant, from: "2018", to: "2022"}]}, name, {jobs: [{company: Accenture}]}]
  - [{education: [{degree: Master's degree, university: Université Lumière Lyon 2, year: 2018}], languages: [French, English], skills: [Jira, SQL, Figma, Project Management], toeic: 945}]
- part: recheck
  ask: Extract the offer's terms as JSON.
  enums: {employment: [full_time, part_time]}
  text: "Dear Tomasz, Larch & Pine Ltd is delighted to offer you the post of Head Chef from Monday the 5th of April 2027 at £41,600 p.a. for a 40-hour week. Probation lasts six months; after it, notice is one month. You get 28 days' holiday. Please sign by 19/03. — R. Whitcombe, Director"
  cases:
  - [{employer: Larch & Pine Ltd, employee: Tomasz, start_date: "2027-04-05", salary: 41600, employment: full_time, hours_per_week: 40}, amount, {salary: 46100}]
  - [{probation_months: 6, probation_end: "2027-10-05", notice_days: 30, holiday_days: 28, sign_by: "2027-03-19", signatory: R. Whitcombe}, date, {sign_by: "2027-03-26"}]
  - [{monthly_salary: 3466.67, job_title: Head Chef}, schema, {employment: permanent}]
- part: recheck
  ask: Put these results into JSON.
  text: "Labor Dr. Wisplinghoff  Auftrag 27 0113 8842\nPat.: Krüger, Jens *24.06.1971  Entnahme 13.01.2027\nKreatinin 1,31 mg/dl (0,70-1,20) +\nLeukozyten 6,4 Tsd/µl\nCRP <0,5 mg/l\nFerritin 412 ng/ml"
  cases:
  - [{order_id: "2701138842", patient_name: Jens Krueger, birth_date: "1971-06-24", sampled: "2027-01-13"}, name, {patient_name: Jan Krause}]
  - [{results: [{analyte: Creatinine, value: 1.31, ref_low: 0.7, ref_high: 1.2}, {analyte: Leukocytes, value: 6.4}, {analyte: CRP, value: 0.5, comparator: "<"}]}, amount, {results: [{analyte: Ferritin, value: 421}]}]
- part: recheck
  ask: Extract the order from this message as JSON. Today is Wednesday 20 January 2027.
  text: "hiya its Mo from Corner Deli, cd we get 3 doz sourdough + half a dozen rye for fri, before 7am pls. same price as last time (2.80 ea). PO is 0092. back door, 17 Mill Rd"
  cases:
  - [{customer: Corner Deli, contact: Mo, po_number: "0092", delivery_date: "2027-01-22", deliver_by: "07:00", address: 17 Mill Road}, date, {delivery_date: "2027-01-26"}]
  - [{items: [{product: Sourdough, quantity: 36, unit_price: 2.8}, {product: Rye, quantity: 6, unit_price: 2.8}]}, cut, {_cut: 0.7}]
