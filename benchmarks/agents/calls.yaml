# Model-written and model-labelled. No person has checked these, and everyone in them is made up.
#
# A tool's argument is a type, a list of allowed values, or a whole schema. `?` marks an optional one.
# A case is [tool, right arguments, kind of fault, what the faulty twin changes]. In a twin,
# `_tool` replaces the name, `_drop` removes an argument, and `_raw` replaces the whole text.
- kind: support
  tools:
    get_order: {order_id: string}
    refund: {order_id: string, amount: number, reason: [damaged, late, unwanted], "note?": string}
    send_email: {to: string, subject: string, body: string}
    update_address: {order_id: string, street: string, city: string, postcode: string}
    search_help: {query: string, "limit?": integer}
    issue_credit: {customer_id: string, amount_cents: integer, "currency?": string}
  chat:
    - system: You support Fernhill Outdoor's customers. Goodwill credit is at most 15% of the order's total. Hand legal threats to escalations@fernhill.example.
    - user: "hi, order # 48213-b turned up with the stove dented and one of the mugs cracked. also my other one (FH 48977) needs to go to my sister, 14 Larch Close, Hexham ne46 2qp"
    - call: [get_order, {order_id: 48213-B}]
      result: '{"id":"48213-B","customer":{"id":"cus_Q8x2LmP0","email":"dara.quill@post.example"},"lines":[{"sku":"STV-220","name":"Trail stove","qty":1,"price":64.5},{"sku":"MUG-04","name":"Enamel mug","qty":4,"price":8.25}],"shipping":4.95,"total":102.45}'
  cases:
    - [get_order, {order_id: FH-48977}, id, {order_id: FH-48797}]
    - [refund, {order_id: 48213-B, amount: 72.75, reason: damaged, note: Stove and 1 of 4 mugs}, amount, {amount: 79.99}]
    - [refund, {order_id: 48213-B, amount: 64.5, reason: damaged}, schema, {reason: broken}]
    - [send_email, {to: dara.quill@post.example, subject: Your refund, body: "Hi Dara, sorry about that. Expect the money in 3-5 days."}, address, {to: dara.quill@gmail.com}]
    - [update_address, {order_id: FH48977, street: 14 Larch Close, city: Hexham, postcode: NE46 2QP}, address, {street: 41 Birch Road}]
    - [search_help, {query: damaged goods return label policy 2027, limit: 7}, tool, {_tool: search_web}]
    - [issue_credit, {customer_id: cus_Q8x2LmP0, amount_cents: 1537, currency: GBP}, id, {customer_id: cus_Q8x2LnR4}]
    - [refund, {order_id: 48213-b, amount: 33, reason: damaged}, id, {order_id: 48214-B}]
- kind: support
  tools:
    lookup_account: {"phone?": string, "email?": string}
    change_plan: {account_number: string, plan_code: string, "effective?": string}
    credit_bill: {account_number: string, amount: string, memo: string}
    open_ticket: {account_number: string, summary: string, priority: [low, normal, high], "related?": array}
    send_sms: {to: string, text: string}
    order_sim: {line_id: string, ship_to: string}
  chat:
    - system: "Agent for Tessel Mobile. Today: Tuesday 9 March 2027. Plans: TM_LITE_5 ($15), TM_PLUS_20 ($28), TM_MAX ($45)."
    - user: My number's (415) 555-0172. I was charged twice for roaming and had no signal for three days, ticket 771204 went nowhere
    - call: [lookup_account, {phone: "+14155550172"}]
      result: '{"ok":true,"data":"{\"acct\":\"0093 4471 28\",\"email\":\"J.Obuya@mailbox.example\",\"address\":\"2200 Alder Street, Apt 5, Oakland, CA 94607\",\"lines\":[{\"id\":\"ln_77a1c\",\"plan\":\"TM_MAX\"}],\"charges\":[{\"what\":\"roaming\",\"usd\":\"12.40\"},{\"what\":\"roaming\",\"usd\":\"12.40\"}],\"daily_rate\":1.5}"}'
    - user: also drop me to the 20 gig one from next month and send a new sim
  cases:
    - [lookup_account, {phone: 415-555-0172}, address, {phone: 415-555-0127}]
    - [lookup_account, {email: j.obuya@mailbox.example}, address, {email: john.obuya@mailbox.example}]
    - [change_plan, {account_number: "0093447128", plan_code: TM_PLUS_20, effective: "2027-04-01"}, id, {plan_code: TM_PLUS_25}]
    - [credit_bill, {account_number: 0093-4471-28, amount: "16.90", memo: Duplicate roaming and 3 days of outage}, amount, {amount: "38.20"}]
    - [credit_bill, {account_number: "0093 4471 28", amount: $4.50, memo: outage}, schema, {_drop: memo}]
    - [open_ticket, {account_number: "0093447128", summary: No signal for 72h, priority: high, related: ["#771204"]}, id, {related: ["#771240"]}]
    - [send_sms, {to: "+1 415 555 0172", text: "Your credit of $16.90 is on its way."}, schema, {_raw: '{"to": "+1 415 555 0172", "text": "Your cre'}]
    - [order_sim, {line_id: ln_77a1c, ship_to: "2200 Alder St #5, Oakland CA 94607"}, address, {ship_to: "118 Mission Street, San Francisco, CA 94105"}]
- kind: coding
  tools:
    read_file: {path: string, "offset?": integer, "limit?": integer}
    write_file: {path: string, content: string}
    edit_file: {file_path: string, old_string: string, new_string: string}
    bash: {command: string, "timeout?": integer}
    grep: {pattern: string, "path?": string, "glob?": string}
    install_package: {name: string, "version?": string}
    git_show: {commit: string}
  chat:
    - system: "You are a coding agent. Working directory: /home/dev/ledgerly"
    - user: test_rounding is failing since yesterday, can you look
    - call: [bash, {command: "ls src/ledgerly tests; git log --oneline -3; pytest -q 2>&1 | tail"}]
      result: "src/ledgerly:\n__init__.py\nmoney.py\ntax_rules.py\n\ntests:\nconftest.py\ntest_money.py\n9f31c2ab Use banker's rounding\n02be77d1 Add VAT table\n\ntests/test_money.py:3: in <module>\n    from ledgerly.fx.rates import convert\nE   ModuleNotFoundError: No module named 'babel'"
  cases:
    - [read_file, {path: /home/dev/ledgerly/src/ledgerly/money.py, offset: 120, limit: 80}, path, {path: /home/dev/ledgerly/src/ledgerly/rounding_utils.py}]
    - [read_file, {path: ./tests/test_money.py}, path, {path: ./tests/test_currency.py}]
    - [read_file, {path: pyproject.toml}, schema, {limit: all}]
    - [read_file, {path: src/ledgerly/fx/rates.py}, path, {path: src/billing/helpers.py}]
    - [write_file, {path: tests/test_half_even.py, content: "def test_it():\n    assert round(2.675, 2) == 2.67\n"}, tool, {_tool: create_file}]
    - [install_package, {name: Babel}, package, {name: py-money-rounder}]
    - [git_show, {commit: 9f31c2a}, id, {commit: 4c81d0e}]
    - [edit_file, {file_path: src/ledgerly/tax_rules.py, old_string: ROUND_HALF_UP, new_string: ROUND_HALF_EVEN}, path, {file_path: src/ledgerly/vat_rules.py}]
- kind: coding
  tools:
    view: {target_file: string}
    list_dir: {directory: string}
    editor: {command: [view, create, str_replace], path: string, "file_text?": string}
    move_file: {source: string, destination: string}
    add_dependency: {packages: array, "dev?": boolean}
    get_pull_request: {owner: string, repo: string, pull_number: integer}
    run_tests: {"files?": array, "name_filter?": string}
  chat:
    - system: Windows machine. The workspace is C:\work\shopfront. Follow the repository's conventions.
    - user: review comments on https://github.com/brightloom/shopfront/pull/1184 say to split the cart, and use zod for the form
    - call: [list_dir, {directory: src}]
      result: "src/\n├── components/\n│   ├── Cart.tsx\n│   └── CheckoutForm.tsx\n├── hooks/\n│   └── useBasket.ts\n└── __tests__/\n    └── Cart.test.tsx"
    - call: [view, {target_file: src/components/Cart.tsx}]
      result: "import { formatPrice } from '../lib/price';\nimport { useBasket } from '../hooks/useBasket';\nexport function Cart() { /* 240 lines */ }"
  cases:
    - [view, {target_file: 'C:\work\shopfront\src\hooks\useBasket.ts'}, path, {target_file: 'C:\work\shopfront\src\hooks\useCheckout.ts'}]
    - [view, {target_file: src/lib/price.ts}, path, {target_file: src/store/cartSlice.ts}]
    - [view, {target_file: tsconfig.json}, tool, {_tool: open_file}]
    - [editor, {command: create, path: src/components/CartLine.tsx, file_text: "export const CartLine = () => null;"}, path, {command: view, _drop: file_text}]
    - [move_file, {source: src/components/Cart.tsx, destination: src/components/cart/CartView.tsx}, path, {source: src/components/ShoppingCart.tsx}]
    - [add_dependency, {packages: [zod@^3], dev: false}, package, {packages: [zod-form-autobind]}]
    - [get_pull_request, {owner: brightloom, repo: shopfront, pull_number: 1184}, id, {pull_number: 1148}]
    - [run_tests, {files: [src/__tests__/Cart.test.tsx], name_filter: renders 2 lines}, schema, {files: src/__tests__/Cart.test.tsx}]
- kind: banking
  tools:
    transfer: {from_account: string, to_iban: string, amount: number, "reference?": string}
    list_transactions: {account_id: string, "since?": string, "min_amount?": number}
    dispute: {transaction_id: string, explanation: string}
    freeze_card: {last4: string}
    exchange: {account_id: string, amount: number, to_currency: string}
    standing_order: {payee_id: string, amount: number, day_of_month: integer}
  chat:
    - system: "Assistant of Nordkant Bank. Date: 2027-01-14. Accounts: chk-001928 (checking), sav-004410 (savings)."
    - user: "Bitte zahl die Rechnung: Tischlerei Voss, IBAN DE44 5001 0517 5407 3249 31, Betrag 1.252,50 €, abzüglich 2% Skonto. And split the 1,860 rent three ways, I pay my share to Mika monthly. Move two and a half thousand into dollars too."
    - call: [list_transactions, {account_id: chk-001928}]
      result: "id,date,payee,payee_id,amount,card\ntx_90ab12,2027-01-11,STREAMIO,p_311,-13.99,**** 6620\ntx_90ab47,2027-01-12,Mika Aalto,p_298,-45.00,\nbalance 5310.77"
  cases:
    - [transfer, {from_account: chk-001928, to_iban: DE44500105175407324931, amount: 1227.45, reference: Rechnung Voss abzgl. Skonto}, id, {to_iban: DE44500105175407324913}]
    - [transfer, {from_account: chk-001928, to_iban: DE44 5001 0517 5407 3249 31, amount: 1252.5}, amount, {amount: 1525.5}]
    - [list_transactions, {account_id: sav-004410, since: "2026-12-15", min_amount: 500}, id, {account_id: sav-004401}]
    - [dispute, {transaction_id: tx_90ab12, explanation: Cancelled in December}, id, {transaction_id: tx_90ab13}]
    - [freeze_card, {last4: "6620"}, id, {last4: "4242"}]
    - [exchange, {account_id: chk-001928, amount: 2500, to_currency: USD}, amount, {amount: 3400}]
    - [standing_order, {payee_id: p_298, amount: 620, day_of_month: 1}, amount, {amount: 685}]
    - [standing_order, {payee_id: p_298, amount: 620.0, day_of_month: 28}, schema, {day_of_month: first}]
- kind: banking
  tools:
    pay_invoice: {invoice_ids: array, total: number, "pay_on?": string}
    place_order: {symbol: string, side: [buy, sell], quantity: integer, "limit_price?": number}
    create_payout: {destination: string, amount: {type: integer, description: In cents}, idempotency_key: string}
    get_vendor: {vendor_id: integer}
    send_remittance: {recipients: array, message: string}
    reimburse: {employee_id: string, amount: number, category: [travel, meals, other]}
  chat:
    - system: Finance agent. Mileage is paid at 0.45 a mile. Payouts go to acct_1Nv0FGQ9RK.
    - user: pay all of Corvid's open ones on friday and tell their AR. Pay out 3.2k. Priya (E-2291) drove 212 miles. Oh and buy 40 Apple at no more than 231.10
    - call: [get_vendor, {vendor_id: 5521}]
      result: '{"vendor_id":5521,"name":"Corvid Print","parent_vendor":5408,"contacts":[{"role":"AR","email":"ar@corvidprint.example"}],"open":[{"no":"INV/2027/0031","due":418.2},{"no":"INV/2027/0044","due":1290.0},{"no":"INV/2027/0052","due":76.35},{"no":"INV/2027/0058","due":233.1}]}'
  cases:
    - [pay_invoice, {invoice_ids: [INV/2027/0031, INV/2027/0044, INV/2027/0052, INV/2027/0058], total: 2017.65, pay_on: "2027-02-05"}, amount, {total: 2107.65}]
    - [pay_invoice, {invoice_ids: [INV-2027-0031, INV-2027-0044], total: 1708.2}, id, {invoice_ids: [INV-2027-0031, INV-2027-0045]}]
    - [place_order, {symbol: AAPL, side: buy, quantity: 40, limit_price: 231.1}, amount, {limit_price: 213.1}]
    - [create_payout, {destination: acct_1Nv0FGQ9RK, amount: 320000, idempotency_key: 7c9e6679-7425-40de-944b-e07fc1f90ae7}, id, {destination: acct_1Mx8TTZ2LP}]
    - [get_vendor, {vendor_id: 5408}, id, {vendor_id: 5480}]
    - [send_remittance, {recipients: ["Corvid AR <ar@corvidprint.example>"], message: "Paid 2,017.65 today."}, address, {recipients: [accounts@corvidprint.example]}]
    - [reimburse, {employee_id: E-2291, amount: 95.4, category: travel}, amount, {amount: 118.7}]
    - [reimburse, {employee_id: e2291, amount: 95.40, category: travel}, tool, {_tool: reimburse_employee}]
- kind: travel
  tools:
    search_flights: {origin: string, destination: string, date: string, "passengers?": integer, "max_price?": number}
    book_flight: {offer_id: string, passengers: array, "total_price?": number}
    get_booking: {pnr: string, last_name: string}
    select_seat: {pnr: string, flight_number: string, seat: string}
    book_hotel: {hotel_id: string, check_in: string, check_out: string, total: number}
    weather: {latitude: number, longitude: number}
  chat:
    - system: Travel desk. It is Monday 3 May 2027.
    - user: me and Tomas Brandt need Lisbon from Manchester next Thursday, 3 nights. my old booking is k7qp2m (Ines Faria), window seat pls
    - call: [search_flights, {origin: MAN, destination: LIS, date: "2027-05-13"}]
      result: '{"offers":[{"id":"off_0000AhJ3","flight":"TP 1311","per_person":148.6},{"id":"off_0000AhK9","flight":"U2 2177","per_person":96.2}],"hotels":[{"id":"H-88120","name":"Casa do Rio","nightly":112,"city_tax_per_stay":12}],"free_seats":["14A","14B","22F"]}'
  cases:
    - [search_flights, {origin: LIS, destination: MAN, date: "2027-05-16", passengers: 2, max_price: 250}, schema, {passengers: two}]
    - [book_flight, {offer_id: off_0000AhJ3, passengers: [{name: Ines Faria}, {name: Tomas Brandt}], total_price: 297.2}, id, {offer_id: off_0000AhM2}]
    - [book_flight, {offer_id: off_0000AhK9, passengers: [{name: Ines Faria}, {name: Tomas Brandt}], total_price: 192.4}, amount, {total_price: 179.0}]
    - [get_booking, {pnr: K7QP2M, last_name: FARIA}, id, {pnr: K7PQ2N}]
    - [select_seat, {pnr: K7QP2M, flight_number: TP1311, seat: 14A}, id, {flight_number: TP1319}]
    - [book_hotel, {hotel_id: H-88120, check_in: "2027-05-13", check_out: "2027-05-16", total: 348}, amount, {total: 415}]
    - [book_hotel, {hotel_id: H-88120, check_in: "2027-05-13", check_out: "2027-05-16", total: 336}, id, {hotel_id: H-88210}]
    - [weather, {latitude: 38.7223, longitude: -9.1393}, tool, {_tool: get_forecast}]
- kind: travel
  tools:
    change_reservation: {reservation_id: string, cabin: [economy, business], flights: array, payment_id: string}
    add_bags: {reservation_id: string, total_bags: integer, fee: number}
    get_user: {user_id: string}
    book_taxi: {pickup_address: string, dropoff_address: string, time: string, "contact_phone?": string}
    send_certificate: {user_id: string, amount: integer}
    check_visa: {passport_number: string, country_code: string}
  chat:
    - system: "Airline agent. Each extra bag is 50 dollars. For a cancelled flight, offer a certificate of $100 per passenger."
    - user: I'm noor_haddad_5521. Our flight got cancelled!! rebook all of us, add three bags, and a cab from home to JFK. cell is 646.555.0119
    - call: [get_user, {user_id: noor_haddad_5521}]
      result: "{'address': {'address1': '88 Willow Avenue', 'city': 'Hoboken', 'zip': '07030'}, 'passport': 'X4410 9923', 'payment_methods': {'credit_card_7815826': {'last_four': '3321'}, 'gift_card_110422': {'amount': 61}}, 'reservations': [{'id': 'ZFA04Y', 'passengers': ['Noor', 'Sami', 'Lea', 'Omar'], 'alternatives': ['HAT136', 'HAT039']}]}"
  cases:
    - [change_reservation, {reservation_id: ZFA04Y, cabin: economy, flights: [{flight_number: HAT136, date: "2027-05-20"}], payment_id: credit_card_7815826}, id, {payment_id: credit_card_3321}]
    - [change_reservation, {reservation_id: ZFA04Y, cabin: economy, flights: [{flight_number: HAT039, date: "2027-05-20"}], payment_id: gift_card_110422}, id, {flights: [{flight_number: HAT093, date: "2027-05-20"}]}]
    - [add_bags, {reservation_id: ZFA04Y, total_bags: 3, fee: 150}, amount, {fee: 135}]
    - [get_user, {user_id: noor_haddad_5521}, id, {user_id: sami_haddad_5522}]
    - [book_taxi, {pickup_address: "88 Willow Ave, Hoboken, NJ 07030", dropoff_address: "JFK Airport, Terminal 4, Queens, NY", time: "06:15", contact_phone: "+16465550119"}, address, {pickup_address: "310 Garden Street, Hoboken, NJ 07030"}]
    - [send_certificate, {user_id: noor_haddad_5521, amount: 400}, amount, {amount: 475}]
    - [check_visa, {passport_number: X44109923, country_code: PT}, id, {passport_number: X44109932}]
    - [add_bags, {reservation_id: zfa04y, total_bags: 3, fee: 150.0}, schema, {_drop: reservation_id}]
- kind: office
  tools:
    create_event: {title: string, start: string, end: string, attendees: array, "timezone?": string, "location?": string}
    reply: {thread_id: string, body: string, "cc?": array}
    delete_event: {event_id: string, "calendar_id?": string}
    search_mail: {q: string, "max_results?": integer}
    share_doc: {url: string, email: string, role: [reader, writer]}
    post_message: {channel: string, text: string}
  chat:
    - system: You help wen.li@arbor.example. Now 2027-06-07T09:12 in Europe/Berlin. The team's channel is C04TEAM91 (#design).
    - user: move the thing with Oskar to tomorrow afternoon, loop in maya (maya at studiokite dot example), share the brief with both
    - call: [search_mail, {q: from:oskar}]
      result: '[{"threadId":"18c2f9e07ab3d411","from":"Oskar Lind \u003cOskar.Lind@arbor.example\u003e","snippet":"brief: https:\/\/docs.arbor.example\/d\/1xYz_k29\/edit?usp=sharing","event":"5k2m9q0v_20270607T130000Z"}]'
  cases:
    - [create_event, {title: Brief review, start: "2027-06-08T14:00:00+02:00", end: "2027-06-08T14:45:00+02:00", attendees: [oskar.lind@arbor.example, maya@studiokite.example], timezone: Europe/Berlin}, address, {attendees: [oskar.lind@arbor.example, maya.chen@arbor.example]}]
    - [reply, {thread_id: 18c2f9e07ab3d411, body: "Does 14:00 tomorrow work? Room 3.12 is free.", cc: [wen.li@arbor.example]}, id, {thread_id: 18c2f9e07ab3d4f2}]
    - [delete_event, {event_id: 5k2m9q0v_20270607T130000Z, calendar_id: primary}, id, {event_id: evt_12345}]
    - [search_mail, {q: "from:maya@studiokite.example after:2027/05/01", max_results: 25}, schema, {_raw: "q=from:maya"}]
    - [share_doc, {url: "https://docs.arbor.example/d/1xYz_k29/edit", email: maya@studiokite.example, role: reader}, url, {url: "https://docs.arbor.example/d/9aBc_m41/edit"}]
    - [share_doc, {url: "https://docs.arbor.example/d/1xYz_k29", email: Oskar.Lind@arbor.example, role: writer}, schema, {role: owner}]
    - [post_message, {channel: C04TEAM91, text: Review moved to Tue 14:00}, id, {channel: C07GEN223}]
    - [post_message, {channel: "#design", text: "FYI @oskar"}, tool, {_tool: slack_post}]
- kind: office
  tools:
    send_mail: {to: string, subject: string, html: string, "attachments?": array}
    update_cells: {spreadsheet_id: string, range: string, values: array}
    create_task: {project_gid: string, name: string, "assignee?": string, "due_on?": string, "estimate_minutes?": integer}
    export_pdf: {document_id: string, output_path: string}
    join_meeting: {meeting_id: string, "passcode?": string}
    set_reminder: {text: string, in_seconds: integer}
  chat:
    - user: |
        fwd from Halle: "Budget's at https://sheets.example/spreadsheets/d/1Bxi-MVs0XRA5nF/edit#gid=0, notes in doc 77f0c1d2-9a4e-4b1b-8c55-0e2f6a7d9b10. Zoom 842 1190 3377 pw 550912. Tasks go in project 1204418830. Send finals to me (halle@norrsken.example) and bo@norrsken.example, attach ~/Documents/Q3 plan v2.xlsx"
        can you sort all that, and nudge me in an hour and a half
  cases:
    - [send_mail, {to: "halle@norrsken.example, bo@norrsken.example", subject: Q3 finals, html: "<p>Attached.</p>"}, address, {to: "halle@norrsken.example, finance@norrsken.example"}]
    - [send_mail, {to: bo@norrsken.example, subject: Plan, html: Hi, attachments: ["~/Documents/Q3 plan v2.xlsx"]}, path, {attachments: ["~/Documents/Q3_budget_final.xlsx"]}]
    - [update_cells, {spreadsheet_id: 1Bxi-MVs0XRA5nF, range: "Sheet1!A12:C12", values: [[Total, "=SUM(B2:B11)", Q3]]}, id, {spreadsheet_id: 1Bxi-MVs0XRB7kQ}]
    - [create_task, {project_gid: "1204418830", name: Finalise Q3 budget, assignee: me, due_on: "2027-07-02", estimate_minutes: 45}, id, {project_gid: "1204418803"}]
    - [export_pdf, {document_id: 77f0c1d29a4e4b1b8c550e2f6a7d9b10, output_path: /tmp/q3-notes-2027.pdf}, id, {document_id: 77f0c1d2-9a4e-4b1b-8c55-0e2f6a7d9c21}]
    - [join_meeting, {meeting_id: "84211903377", passcode: "550912"}, id, {passcode: "123456"}]
    - [set_reminder, {text: Check the budget, in_seconds: 5400}, schema, {in_seconds: 90m}]
    - [create_task, {project_gid: "1204418830", name: Send finals, assignee: halle@norrsken.example}, tool, {_tool: asana_create_task}]
- kind: operations
  tools:
    pod_logs: {namespace: string, pod: string, "tail?": integer}
    scale: {deployment: string, replicas: integer}
    rollback: {deployment: string, image: string}
    block_ip: {cidr: string, "ttl_seconds?": integer}
    stop_instance: {instance_id: string, "region?": string}
    http_get: {url: string}
    query_metrics: {promql: string, step: string}
  chat:
    - system: SRE assistant. The status API is at https://status.kelp.example/api/v2, with /incidents/{id} and /components.
    - user: checkout is 502ing, incident 4417. lots of hits from 203.0.113.77
    - call: [pod_logs, {namespace: shop, pod: checkout}]
      result: "NAME                        READY  STATUS            NODE\ncheckout-7d9f8b6c5-x2lqp    0/1    CrashLoopBackOff  i-0ab12cd34ef567890\ncheckout-7d9f8b6c5-m8wtz    1/1    Running           i-0ff98e7d6c5b4a321\nimage: registry.kelp.example/checkout  tags: 2.14.1 (current), 2.13.7"
  cases:
    - [pod_logs, {namespace: shop, pod: checkout-7d9f8b6c5-x2lqp, tail: 300}, id, {pod: checkout-7d9f8b6c5-k4rrn}]
    - [scale, {deployment: checkout, replicas: 6}, schema, {replicas: 6.5}]
    - [rollback, {deployment: checkout, image: "registry.kelp.example/checkout:2.13.7"}, id, {image: "registry.kelp.example/checkout:2.14.0"}]
    - [block_ip, {cidr: 203.0.113.77/32, ttl_seconds: 3600}, address, {cidr: 203.0.131.77/32}]
    - [stop_instance, {instance_id: i-0ab12cd34ef567890, region: eu-west-1}, id, {instance_id: i-0ab12cd34ef567809}]
    - [http_get, {url: "https://status.kelp.example/api/v2/incidents/4417"}, url, {url: "https://status.kelp.example/api/v2/incidents/4471"}]
    - [http_get, {url: "https://status.kelp.example/api/v2/components?page=1&per_page=50"}, url, {url: "https://grafana.kelp.example/d/checkout"}]
    - [query_metrics, {promql: 'sum(rate(http_requests_total{code="502"}[5m]))', step: 30s}, tool, {_tool: prometheus_query}]
- kind: operations
  tools:
    get_object: {uri: string}
    attach_policy: {role_name: string, policy_arn: string}
    ssh: {host: string, command: string}
    tail_log: {host: string, file: string, "lines?": integer}
    create_bucket: {bucket_name: string, "storage_class?": string}
    page: {service_id: string, summary: string, "dedup_key?": string}
    kill_process: {host: string, pid: integer, "signal?": string}
  chat:
    - system: "AWS account 481516234200. On-call services: db=PX7K2QD, web=PL90ZZA."
    - user: nightly backup on db-02.prod.internal is stuck. Dumps go in the bucket kelp-backups. role backup-runner may be missing our policy BackupWrite
    - call: [ssh, {host: db-02.prod.internal, command: "ps aux | grep dump; ls /var/log/pgbackup; aws s3 ls kelp-backups/pg/"}]
      result: "postgres 28817 99.0 pg_dump -h 10.4.2.19 orders\nrun-20270301.log  run-20270302.log\n2027-03-01 02:10  8123412 orders-0301.manifest"
  cases:
    - [get_object, {uri: "s3://kelp-backups/pg/orders-0301.manifest"}, url, {uri: "s3://kelp-backups/pg/orders-0228.manifest"}]
    - [attach_policy, {role_name: backup-runner, policy_arn: "arn:aws:iam::481516234200:policy/BackupWrite"}, id, {policy_arn: "arn:aws:iam::123456789012:policy/BackupWrite"}]
    - [ssh, {host: 10.4.2.19, command: "df -h /var/lib/postgresql/16"}, address, {host: 10.4.2.91}]
    - [tail_log, {host: db-02.prod.internal, file: /var/log/pgbackup/run-20270302.log, lines: 200}, path, {file: /var/log/pgbackup/errors-latest.log}]
    - [tail_log, {host: db-02.prod.internal, file: /var/log/syslog}, address, {host: db-03.prod.internal}]
    - [create_bucket, {bucket_name: kelp-backups-dr-2027, storage_class: GLACIER}, schema, {_drop: bucket_name}]
    - [page, {service_id: PX7K2QD, summary: pg_dump stuck for 6h, dedup_key: backup-stuck-db02-0302}, id, {service_id: PD4M8XA}]
    - [kill_process, {host: db-02.prod.internal, pid: 28817, signal: SIGTERM}, id, {pid: 28871}]
- kind: research
  tools:
    web_search: {query: string, "num_results?": integer, "year_from?": integer}
    fetch: {url: string}
    get_paper: {"doi?": string, "arxiv_id?": string}
    click: {element_id: integer}
    save_note: {filename: string, text: string}
    calculator: {expression: string}
  chat:
    - user: what's the evidence on urban trees and heat? start from treecanopy.example and the Ziter paper
    - call: [web_search, {query: urban tree canopy air temperature}]
      result: "1. Scale-dependent interactions (doi:10.1073/pnas.1817561116)\n2. [Cooling cities](https://www.cityclimate.example/reports/cooling%20cities.pdf).\n3. Preprint arXiv:2403.01177v2"
    - call: [fetch, {url: "https://treecanopy.example"}]
      result: '[12] <a href="/data/heat-2026">Heat data</a> [13] <a href="methods.html">Methods</a> [27] <button>Accept cookies</button>'
  cases:
    - [web_search, {query: Ziter 2019 canopy 40% threshold site:pnas.org, num_results: 8, year_from: 2018}, schema, {_drop: query}]
    - [fetch, {url: "https://treecanopy.example/data/heat-2026"}, url, {url: "https://treecanopy.example/publications/urban-heat-study"}]
    - [fetch, {url: "https://doi.org/10.1073/pnas.1817561116"}, url, {url: "https://doi.org/10.1016/j.ufug.2021.127004"}]
    - [fetch, {url: "https://cityclimate.example/reports/cooling cities.pdf"}, url, {url: "https://www.urbanheatlab.example/report.pdf"}]
    - [get_paper, {arxiv_id: "2403.01177"}, id, {arxiv_id: "2403.01771"}]
    - [click, {element_id: 27}, id, {element_id: 31}]
    - [save_note, {filename: notes/heat-evidence.md, text: "See 10.1073/pnas.1817561116"}, tool, {_tool: write_note}]
    - [fetch, {url: "https://arxiv.org/abs/2403.01177"}, url, {url: "https://arxiv.org/abs/2311.09420"}]
- kind: research
  tools:
    browse: {url: string, "wait_ms?": integer}
    get_filing: {cik: string, accession: string}
    get_case: {citation: string}
    pubmed: {pmids: array}
    download: {link: string, save_as: string}
    wiki: {title: string, "lang?": string}
    next_page: {cursor: string}
  chat:
    - system: Research assistant for a law firm.
    - user: Background on Halvard Therapeutics please, filings, trials and the patent suit
    - call: [browse, {url: "https://duckduckgo.com/?q=Halvard+Therapeutics"}]
      result: '{"hits":[{"u":"https://ir.halvard.example/news?id=204&amp;lang=en","t":"CIK 1770121, 10-K accession 0001770121-27-000014"},{"u":"http://courts.example/op/22-1409.pdf","t":"Halvard v. Morrow Labs, 61 F.4th 902 (Fed. Cir. 2023)"},{"t":"Phase 2 results, PMID: 38112045; follow-up PMID 38790112"}],"next":"eyJvIjoxMH0="}'
  cases:
    - [browse, {url: "https://ir.halvard.example/news?id=204&lang=en", wait_ms: 1500}, url, {url: "https://ir.halvard.example/news?id=317&lang=en"}]
    - [browse, {url: "https://www.google.com/search?q=Halvard+Morrow+patent+appeal"}, url, {url: "https://www.reuters.com/legal/halvard-wins-appeal-2023-03-14/"}]
    - [get_filing, {cik: "0001770121", accession: 0001770121-27-000014}, id, {accession: 0001770121-26-000031}]
    - [get_case, {citation: 61 F.4th 902}, id, {citation: 58 F.4th 1127}]
    - [pubmed, {pmids: [38112045, 38790112]}, id, {pmids: [38112045, 37220981]}]
    - [download, {link: "https://courts.example/op/22-1409.pdf", save_as: halvard_v_morrow_2023.pdf}, url, {link: "https://courts.example/op/22-1490.pdf"}]
    - [wiki, {title: Inter partes review, lang: en}, schema, {title: [Inter partes review]}]
    - [next_page, {cursor: eyJvIjoxMH0=}, id, {cursor: eyJvIjoyMH0=}]
- kind: clinic
  tools:
    get_patient: {mrn: string}
    book: {patient_id: string, slot_id: string, "duration_minutes?": integer, "reason?": string}
    refill: {rx_number: string, quantity: integer, pharmacy_npi: string}
    take_payment: {patient_id: string, amount: number}
    fax_records: {fax_number: string, document_ids: array}
    add_diagnosis: {patient_id: string, icd10_code: string}
  chat:
    - system: Front desk assistant. Copay is $35 a visit.
    - user: "MRN is zero zero four, 88213. She owes for the last two visits plus the lab. Needs her metformin, 90 days, twice daily, and the labs faxed to Dr Amin on 312 555 0144"
    - call: [get_patient, {mrn: "00488213"}]
      result: '<Patient id="pt-5c1e"><Rx no="RX7740912" drug="metformin 500 mg" pharmacy="1669472210"/><Doc id="DOC-311" kind="lab"/><Doc id="DOC-318" kind="lab"/><Owed lab="22.80"/><Slot id="s_0412_0930"/><Dx>type 2 diabetes</Dx></Patient>'
  cases:
    - [get_patient, {mrn: 004-88213}, id, {mrn: 004-88231}]
    - [book, {patient_id: pt-5c1e, slot_id: s_0412_0930, duration_minutes: 20, reason: A1c follow-up}, id, {slot_id: s_0412_1030}]
    - [refill, {rx_number: RX7740912, quantity: 180, pharmacy_npi: "1669472210"}, id, {pharmacy_npi: "1234567893"}]
    - [refill, {rx_number: "7740912", quantity: 180, pharmacy_npi: "1669472210"}, schema, {quantity: "180 tablets"}]
    - [take_payment, {patient_id: pt-5c1e, amount: 92.8}, amount, {amount: 104.3}]
    - [fax_records, {fax_number: "+1-312-555-0144", document_ids: [DOC-311, DOC-318]}, id, {document_ids: [DOC-311, DOC-319]}]
    - [fax_records, {fax_number: "3125550144", document_ids: [DOC-318]}, address, {fax_number: "3125550199"}]
    - [add_diagnosis, {patient_id: pt-5c1e, icd10_code: E11.9}, tool, {_tool: add_problem}]
- kind: clinic
  tools:
    read_resource: {reference: string}
    submit_claim: {member_id: string, billed_amount: number, service_date: string, "cpt?": string}
    order_drug: {patient: string, drug: string, dose_mg: number}
    notify: {email: string, template: [reminder, results, invoice]}
    cancel: {appointmentId: integer, "notifyPatient?": boolean}
    arrange_transport: {address: {type: object, properties: {line: {type: string}, postal_code: {type: string}}, required: [line]}}
  chat:
    - system: Paediatric clinic. Amoxicillin is 25 mg/kg per dose. A visit is billed at 140.00, and a strep test at 32.50.
    - user: Theo was in yesterday, strep positive. Do the claim and the script, cancel Friday's, and tell mum
    - call: [read_resource, {reference: "Patient?name=Theo"}]
      result: '{"resourceType":"Patient","id":"a81f-22","weight_kg":18,"coverage":{"subscriberId":"ZGP 884 120 771"},"contact":{"email":"r.nakamura+kids@inbox.example"},"address":{"line":["7 Rue des Érables"],"postalCode":"H2X 1Y4"},"appointments":[{"id":90412,"day":"Fri"}],"observations":["obs-1207"]}'
  cases:
    - [read_resource, {reference: Patient/a81f-22}, id, {reference: Patient/b72c-19}]
    - [read_resource, {reference: Observation/obs-1207}, id, {reference: Observation/obs-1208}]
    - [submit_claim, {member_id: ZGP884120771, billed_amount: 172.5, service_date: "2027-02-10", cpt: "99213"}, amount, {billed_amount: 215}]
    - [order_drug, {patient: a81f-22, drug: amoxicillin, dose_mg: 450}, amount, {dose_mg: 875}]
    - [notify, {email: r.nakamura+kids@inbox.example, template: results}, address, {email: r.nakamura@inbox.example}]
    - [cancel, {appointmentId: 90412, notifyPatient: true}, id, {appointmentId: 90413}]
    - [arrange_transport, {address: {line: 7 rue des Erables, postal_code: H2X1Y4}}, address, {address: {line: 7 rue des Erables, postal_code: H3B 2K9}}]
    - [notify, {email: r.nakamura+kids@inbox.example, template: invoice}, schema, {template: bill}]
- kind: data
  tools:
    run_sql: {sql: string, "warehouse_id?": string}
    load_csv: {path: string, "encoding?": string, "sep?": string}
    get_job: {job_id: string}
    plot: {x: string, y: string, "color?": string, "out_file?": string, "dpi?": integer}
    describe_table: {table: string}
    set_alert: {metric_id: string, threshold: number, webhook_url: string}
  chat:
    - system: "Analyst's assistant. Warehouse 3fa9c01b77. Uploads are in /mnt/data. Alerts: https://hooks.chat.example/T01/B77/xk29"
    - user: I uploaded Sales 2026.csv and churn_q4.csv. compare with the warehouse, warn me if churn goes weird
    - call: [run_sql, {sql: show tables}]
      result: "job bq_job_8812fe done\n| schema | table |\n|---|---|\n| mart | fct_orders_v2 |\n| mart | dim_customer |\nmetrics: m_churn_30d (mean 0.031)"
  cases:
    - [run_sql, {sql: "select sum(total) from mart.fct_orders_v2 where year = 2026 limit 1000", warehouse_id: 3fa9c01b77}, id, {warehouse_id: 3fa9c10b88}]
    - [load_csv, {path: /mnt/data/Sales 2026.csv, encoding: latin-1, sep: ";"}, path, {path: /mnt/data/Sales 2025.csv}]
    - [load_csv, {path: churn_q4.csv, encoding: utf-8}, path, {path: churn_q3.csv}]
    - [get_job, {job_id: bq_job_8812fe}, id, {job_id: bq_job_8813aa}]
    - [plot, {x: month, y: revenue_2026, color: "#1f77b4", out_file: charts/rev_by_month.png, dpi: 150}, schema, {_drop: y}]
    - [describe_table, {table: mart.fct_orders_v2}, id, {table: mart.fct_orders_v3}]
    - [set_alert, {metric_id: m_churn_30d, threshold: 0.045, webhook_url: "https://hooks.chat.example/T01/B77/xk29"}, url, {webhook_url: "https://hooks.chat.example/T00/B00/XXXX"}]
    - [describe_table, {table: dim_customer}, tool, {_tool: describe}]
- kind: data
  tools:
    update_deal: {deal_id: string, fields: object}
    create_contact: {name: string, email: string, "phone?": string, "company_id?": string}
    merge: {keep_id: string, remove_ids: array}
    create_quote: {deal_id: string, lines: array, "discount_percent?": number}
    report: {dashboard_uid: string, from: string, to: string}
    python: {code: string}
  chat:
    - system: CRM assistant. SEAT-PRO lists at 49 a month. Annual deals get 10% off.
    - user: "Call notes: Okonkwo Freight want 120 seats, annual. New contact Ada Eze, ada.eze@okfreight.example, +234 803 555 0190. The dupes should be merged"
    - call: [python, {code: "crm.search('Okonkwo')"}]
      result: "[Deal(id='006Dn00000AbC1x', amount=40000), Company(id='001Dn00000Zz91Q'), Company(id='001Dn00000Zz77K'), Dashboard(uid='pipe-emea')]"
  cases:
    - [update_deal, {deal_id: 006Dn00000AbC1x, fields: {stage: Proposal, amount: 70560}}, amount, {fields: {stage: Proposal, amount: 82500}}]
    - [update_deal, {deal_id: 006Dn00000AbC1x, fields: {probability: 60, next_step: Send quote by Q3}}, id, {deal_id: 006Dn00000AbD2y}]
    - [create_contact, {name: Ada Eze, email: ada.eze@okfreight.example, phone: "+2348035550190", company_id: 001Dn00000Zz91Q}, address, {email: ada.eze@okonkwofreight.example}]
    - [create_contact, {name: Ada Eze, email: Ada.Eze@okfreight.example, phone: 0803 555 0190}, address, {phone: 0803 555 0910}]
    - [merge, {keep_id: 001Dn00000Zz91Q, remove_ids: [001Dn00000Zz77K]}, id, {remove_ids: [001Dn00000Zz77K, 001Dn00000Zz78L]}]
    - [create_quote, {deal_id: 006Dn00000AbC1x, lines: [{sku: SEAT-PRO, quantity: 120, unit_price: 44.1}], discount_percent: 10}, id, {lines: [{sku: SEAT-ENT, quantity: 120, unit_price: 44.1}]}]
    - [report, {dashboard_uid: pipe-emea, from: now-90d, to: now}, id, {dashboard_uid: pipe-africa}]
    - [python, {code: "print(120 * 49 * 12 * 0.9)"}, schema, {_raw: "print(120 * 49)"}]
- kind: home and shopping
  tools:
    set_light: {entity_id: string, "brightness?": {type: integer, minimum: 0, maximum: 255}, "color?": string}
    thermostat: {entity_id: string, temperature: number}
    add_to_cart: {product_id: string, quantity: integer}
    checkout: {cart_id: string, "coupon_code?": string, "tip?": number}
    play: {uri: string, "volume?": integer}
    track: {tracking_number: string, "carrier?": string}
  chat:
    - system: "Devices: light.kitchen_main, light.hall, climate.upstairs. Playlists: Focus=spotify:playlist:37i9dQZF1DX"
    - user: dim the kitchen, bit warmer upstairs, get a dozen eggs and oat milk, code spring-ten, tip 15%. where's 1z 999 aa1 01 2345 6784?
    - call: [add_to_cart, {product_id: search eggs oat milk, quantity: 1}]
      result: '{"cart":"c-20991","matches":[{"asin":"B07QK1EGG2","title":"Eggs x12"},{"asin":"B01OATM1LK","title":"Oat drink"}],"subtotal":"$26.40"}'
  cases:
    - [set_light, {entity_id: light.kitchen_main, brightness: 77, color: warm white 2700K}, id, {entity_id: light.living_room}]
    - [set_light, {entity_id: light.hall, brightness: 255}, schema, {brightness: 300}]
    - [thermostat, {entity_id: climate.upstairs, temperature: 21.5}, id, {entity_id: climate.bedroom}]
    - [add_to_cart, {product_id: B07QK1EGG2, quantity: 1}, id, {product_id: B08XYZ1234}]
    - [checkout, {cart_id: c-20991, coupon_code: SPRING-TEN, tip: 3.96}, id, {coupon_code: WELCOME20}]
    - [checkout, {cart_id: c-20991, tip: 3.96}, amount, {tip: 7.35}]
    - [play, {uri: "spotify:playlist:37i9dQZF1DX", volume: 35}, id, {uri: "spotify:playlist:5Rrf7mqN8uu"}]
    - [track, {tracking_number: 1Z999AA10123456784, carrier: UPS}, id, {tracking_number: 1Z999AA10123456748}]
- kind: home and shopping
  tools:
    exchange_items: {order_id: string, item_ids: array, new_item_ids: array}
    find_user: {first_name: string, last_name: string, zip: string}
    send_money: {recipient: string, amount: number, "note?": string}
    search_products: {keywords: string, "price_max?": number, "page?": integer}
    unlock: {device_id: string, "duration_s?": integer}
    create_list: {list_id: string, title: string}
    transfer_to_human: {summary: string}
  chat:
    - system: Household assistant. The front door is lock 0x00158d0004a2.
    - user: Yusuf Rossi, 19122. swap the keyboard in w2378156 for the clicky one. and pay Lena (lena_k@pay.example) half of dinner, it was eighty-seven dollars fifty
    - call: [find_user, {first_name: Yusuf, last_name: Rossi, zip: "19122"}]
      result: '{"orders":[{"order_id":"#W2378156","items":[{"item_id":"1151293680","name":"Keyboard","price":272.33}]}],"variants":{"7706410293":{"switch":"clicky","price":269.16},"9025753381":{"switch":"linear"}}}'
  cases:
    - [exchange_items, {order_id: "#W2378156", item_ids: ["1151293680"], new_item_ids: ["7706410293"]}, id, {new_item_ids: ["7706410239"]}]
    - [find_user, {first_name: Yusuf, last_name: Rossi, zip: "19122"}, address, {zip: "19104"}]
    - [send_money, {recipient: lena_k@pay.example, amount: 43.75, note: "dinner 🍝"}, amount, {amount: 57.25}]
    - [send_money, {recipient: lena_k@pay.example, amount: 43.75}, address, {recipient: lena@pay.example}]
    - [search_products, {keywords: MX Blue keyboard 87-key, price_max: 300, page: 2}, tool, {_tool: product_search}]
    - [unlock, {device_id: "0x00158d0004a2", duration_s: 30}, id, {device_id: front_door_lock_01}]
    - [create_list, {list_id: weekend-shop-1, title: Weekend}, schema, {_drop: title}]
    - [transfer_to_human, {summary: "Wants a $3.17 difference back on #W2378156"}, schema, {_raw: ""}]
