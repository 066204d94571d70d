# Written and labelled by a model that had not seen the checks. They were never tuned on these.
# A case is a right call or extraction, then, if it has a wrong twin, the fault and what differs.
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
