# Written and labelled by a model that had not seen the checks. They were never tuned on these.
# A case is a right call or extraction, then, if it has a wrong twin, the fault and what differs.
- tools:
    refund_charge: {charge_id: string, amount_cents: integer, reason: [duplicate, requested_by_customer, fraudulent]}
    update_seats: {subscription_id: string, seats: integer, "prorate?": boolean}
    set_billing_email: {customer_id: string, email: string}
    add_tax_id: {customer_id: string, type: string, value: string}
    resend_invoice: {invoice_id: string}
    deactivate_member: {user_id: string}
    tag_conversation: {conversation_id: integer, tags: array}
    search_docs: {query: string, "top_k?": integer}
  chat:
  - system: "Billing support for Notchboard. Conversation 7104492. Customer cus_N4tB81xe."
  - user: "hey, we're paying for 18 seats but 5 ppl left ages ago?? and I think march went through twice"
  - {call: [get_billing, {customer_id: cus_N4tB81xe}], result: '{"subscription":"sub_1Pq7Za","seats":18,"seat_price":"12.50","charges":[{"id":"ch_3Ma01Kd","amount":"225.00","invoice":"in_0327A"},{"id":"ch_3Ma02Rw","amount":"225.00","invoice":null}],"earlier_invoices":["in_0127A","in_0227A"],"owner":{"id":"usr_5521","name":"Pat"},"inactive":[{"id":"usr_6093","name":"Dmitri"}]}'}
  - assistant: "The second March charge is a duplicate. Shall I refund it and lower the seats?"
  - user: "yes pls. kick dmitri. invoices should go to finance@harrowgate.ie from now, w our VAT IE 3388417 KH on, and resend feb + march. do you do SSO on our plan btw"
  cases:
  - [refund_charge, {charge_id: ch_3Ma02Rw, amount_cents: 22500, reason: duplicate}, amount, {amount_cents: 25200}]
  - [update_seats, {subscription_id: sub_1Pq7Za, seats: 13, prorate: true}, id, {subscription_id: sub_1Pq7Xb}]
  - [set_billing_email, {customer_id: cus_N4tB81xe, email: finance@harrowgate.ie}, email, {email: finance@harrogate.ie}]
  - [add_tax_id, {customer_id: cus_N4tB81xe, type: eu_vat, value: IE3388417KH}, id, {value: IE3384817KH}]
  - [resend_invoice, {invoice_id: in_0227A}]
  - [resend_invoice, {invoice_id: in_0327A}, id, {invoice_id: in_0327B}]
  - [deactivate_member, {user_id: usr_6093}, tool, {_tool: remove_user}]
  - [tag_conversation, {conversation_id: 7104492, tags: [billing, duplicate-charge]}, schema, {tags: billing}]
  - [search_docs, {query: SAML SSO plan availability, top_k: 3}]
  - [search_docs, {query: how long refunds take}]
- tools:
    open_file: {path: string, "offset?": integer, "limit?": integer}
    replace: {path: string, find: string, with: string}
    new_file: {path: string, contents: string}
    rg: {regex: string, "glob?": string}
    cargo_add: {crate: string, "features?": array}
    terminal: {command: string, "cwd?": string}
    ci_log: {run_id: integer}
    commit: {message: string, files: array}
  chat:
  - system: "Rust coding agent. Workspace: /ws/tidewatch"
  - user: "CI broke (https://github.com/portside/tidewatch/actions/runs/9182736450) after I split the crates. halp"
  - {call: [terminal, {command: cargo check --workspace}], result: "error[E0432]: unresolved import `serde_json`\n --> crates/ingest/src/noaa.rs:4:5\nerror[E0433]: use of undeclared crate `thiserror`\n --> crates/ingest/src/error.rs:1:10\nerror[E0425]: cannot find function `to_metres`\n --> crates/cli/src/main.rs:212:22\nnote: `to_meters` defined in crates/core/src/units.rs:9"}
  cases:
  - [open_file, {path: crates/ingest/src/noaa.rs}, path, {path: crates/ingest/src/noaa_client.rs}]
  - [open_file, {path: /ws/tidewatch/crates/cli/src/main.rs, offset: 195, limit: 40}, schema, {limit: forty}]
  - [open_file, {path: crates/core/src/units.rs}, path, {path: crates/core/src/convert.rs}]
  - [open_file, {path: crates/ingest/Cargo.toml}]
  - [cargo_add, {crate: serde_json}, package, {crate: serde_jsonx}]
  - [cargo_add, {crate: thiserror}, package, {crate: this-error-derive}]
  - [ci_log, {run_id: 9182736450}, id, {run_id: 9182736540}]
  - [rg, {regex: "to_met(re|er)s", glob: "*.rs"}]
  - [replace, {path: crates/cli/src/main.rs, find: to_metres(, with: to_meters(}, tool, {_tool: apply_patch}]
  - [new_file, {path: crates/core/tests/feet.rs, contents: "#[test]\nfn one_foot() { assert_eq!(tidewatch_core::units::to_meters(1.0), 0.3048); }\n"}, cut, {_cut: 0.8}]
  - [terminal, {command: cargo clippy --all-targets, cwd: /ws/tidewatch}]
  - [commit, {message: "fix: repair imports after crate split", files: [crates/cli/src/main.rs]}]
- tools:
    stop_instance: {instance_id: string, region: string}
    snapshot_volume: {volume_id: string, name: string}
    resize_volume: {volume_id: string, size_gib: integer}
    authorize_ingress: {group_id: string, cidr: string, port: integer}
    upsert_dns: {zone_id: string, name: string, type: [A, CNAME, TXT], value: string, "ttl?": integer}
    tail_log: {instance_id: string, path: string, "lines?": integer}
    cost_report: {start: string, end: string, group_by: string}
    create_alarm: {name: string, metric: string, threshold: number}
  chat:
  - system: AWS ops agent. Date 2027-05-04.
  - user: "db box in ireland is out of disk again"
  - {call: [inventory, {region: eu-west-1}], result: "i-0a4f19c2e77b3d508 pg-main vol-07c1be5a92d4 200GiB 98% sg-0b82f6d1 log=/var/log/postgresql/pg16-main.log\ni-0de3307ab815c96f2 old-jenkins idle 61d\ni-09b7c54410fe2a8d3 bastion 198.51.100.27\nzone Z04471KQ8M wrenpay.net"}
  - user: "snapshot then +100 gigs. peek at the log. stop jenkins. let the auditor reach postgres from 192.0.2.146. point jump.wrenpay.net at the bastion. alarm at 85% this time! and what did last month cost"
  cases:
  - [snapshot_volume, {volume_id: vol-07c1be5a92d4, name: pg-main-pre-resize-20270504}, id, {volume_id: vol-07c1be5a29d4}]
  - [resize_volume, {volume_id: vol-07c1be5a92d4, size_gib: 300}, schema, {size_gib: 300GiB}]
  - [tail_log, {instance_id: i-0a4f19c2e77b3d508, path: /var/log/postgresql/pg16-main.log, lines: 200}, path, {path: /var/log/postgresql/pg15-main.log}]
  - [stop_instance, {instance_id: i-0de3307ab815c96f2, region: eu-west-1}, id, {instance_id: i-0de3307ab851c96f2}]
  - [authorize_ingress, {group_id: sg-0b82f6d1, cidr: 192.0.2.146/32, port: 5432}, address, {cidr: 192.0.2.164/32}]
  - [upsert_dns, {zone_id: Z04471KQ8M, name: jump.wrenpay.net, type: A, value: 198.51.100.27, ttl: 300}, address, {value: 198.51.100.72}]
  - [create_alarm, {name: pg-main-disk-high, metric: disk_used_percent, threshold: 85}]
  - [cost_report, {start: "2027-04-01", end: "2027-05-01", group_by: SERVICE}]
  - [cost_report, {start: "2027-04-01", end: "2027-04-30", group_by: REGION}, tool, {_tool: get_cost_and_usage}]
- tools:
    find_trains: {from: string, to: string, date: string, "after?": string}
    buy_ticket: {journey_id: string, adults: integer, children: integer, total_eur: number}
    modify_stay: {confirmation: string, check_out: string}
    rent_car: {location: string, pickup: string, days: integer, "transmission?": [manual, automatic]}
    book_transfer: {pickup_address: string, at: string, phone: string}
    message_host: {confirmation: string, text: string}
    places: {query: string, "radius_m?": integer}
    entry_rules: {passport: string, destination: string}
  chat:
  - system: Trip concierge. Today is Sat 10 July 2027.
  - user: "we're in Vienna (2 adults + our 8yo, all kiwis), want the train to salzburg tuesday morning"
  - {call: [find_trains, {from: Wien Hbf, to: Salzburg Hbf, date: "2027-07-13"}], result: "J-55A1 08:28 adult 39.90 child 9.50\nJ-55C7 10:28 adult 29.90 child 7.00"}
  - {call: [my_stays, {}], result: '[{"conf":"HM4KZ2PW","address":"Lindengasse 26, 1070 Wien","out":"2027-07-12"},{"conf":"HM9TB6QA","city":"Salzburg","in":"2027-07-13","out":"2027-07-16"}]'}
  - user: "later one. oops so we need 1 more night here. taxi 45 min before the train, my cell is +64 21 555 0392. automatic car in salzburg wed for 2 days. ask salzburg host about bag drop. trains on to munich when we leave there? we might do switzerland too, visa? and dinner near here"
  cases:
  - [buy_ticket, {journey_id: J-55C7, adults: 2, children: 1, total_eur: 66.8}, amount, {total_eur: 68.6}]
  - [modify_stay, {confirmation: HM4KZ2PW, check_out: "2027-07-13"}, id, {confirmation: HM4KZ2WP}]
  - [book_transfer, {pickup_address: "Lindengasse 26, 1070 Vienna, Austria", at: "2027-07-13T09:43", phone: "+64215550392"}, address, {pickup_address: "Lindengasse 62, 1070 Vienna, Austria"}]
  - [rent_car, {location: Salzburg, pickup: "2027-07-14", days: 2, transmission: automatic}, schema, {transmission: auto}]
  - [message_host, {confirmation: HM9TB6QA, text: "Hi! Could we drop our bags around 1pm on Tuesday?"}, id, {confirmation: HM7RC3LD}]
  - [find_trains, {from: Salzburg Hbf, to: München Hbf, date: "2027-07-16", after: "10:00"}]
  - [entry_rules, {passport: NZ, destination: CH}, tool, {_tool: check_visa}]
  - [places, {query: family friendly restaurant near Lindengasse Vienna, radius_m: 800}]
  - [places, {query: schnitzel Neubau}]
- tools:
    pay_bill: {payee_id: string, from: string, amount: number, "date?": string}
    zelle: {recipient: string, amount: number, "memo?": string}
    add_payee: {name: string, routing: string, account: string}
    recurring_transfer: {from: string, to: string, amount: number, frequency: [weekly, biweekly, monthly]}
    stop_check: {account: string, check_number: integer}
    get_statement: {account: string, month: string}
    travel_notice: {countries: array, start: string, end: string}
    search_transactions: {text: string, "days?": integer}
  chat:
  - system: Cedar Bank assistant. Today 2027-08-19.
  - user: whats due
  - {call: [dashboard, {}], result: "CHK-3920 $5,812.44 (last paycheck $2,960.00)\nSAV-7745 $9,100.00\npy_104 Visa: statement $1,338.72, min $40, due 08/25\npy_117 City Water: $86.15 due 08/30"}
  - user: "visa in full on the due date, water now. zelle my brother 415-555-0126 for two tickets, 67.50 ea. save 10% of each paycheck, every other week. new landlord Oak & Pine LLC routing 121000358 acct 0044 8127 55. stop check #1187. need july's statement. in Japan sept 3-17. am i still paying for hulu?"
  cases:
  - [pay_bill, {payee_id: py_104, from: CHK-3920, amount: 1338.72, date: "2027-08-25"}, amount, {amount: 1383.72}]
  - [pay_bill, {payee_id: py_117, from: CHK-3920, amount: 86.15}, id, {payee_id: py_171}]
  - [zelle, {recipient: "+14155550126", amount: 135, memo: Tickets}, amount, {amount: 145}]
  - [recurring_transfer, {from: CHK-3920, to: SAV-7745, amount: 296, frequency: biweekly}, id, {to: SAV-7754}]
  - [add_payee, {name: Oak & Pine LLC, routing: "121000358", account: "0044812755"}, id, {account: "0044821755"}]
  - [stop_check, {account: CHK-3920, check_number: 1187}, id, {check_number: 1178}]
  - [get_statement, {account: CHK-3920, month: "2027-07"}]
  - [travel_notice, {countries: [JP], start: "2027-09-03", end: "2027-09-17"}, schema, {_drop: end}]
  - [search_transactions, {text: HULU, days: 90}]
- tools:
    envoyer_mail: {a: array, objet: string, corps: string, "piece_jointe?": string}
    creer_rdv: {titre: string, debut: string, duree_min: integer, "invites?": array, "salle?": string}
    repondre_invitation: {id: string, reponse: [accepte, refuse, peut_etre]}
    lire_mail: {id: string}
    disponibilites: {email: string, jour: string}
    absence: {du: string, au: string, message: string}
    chercher: {requete: string}
  chat:
  - system: Assistant de Luc Perrin. Nous sommes le mercredi 20 octobre 2027.
  - {call: [resume, {}], result: "Mails : m-88301 Inès Barral <i.barral@atelier-nord.fr> « Devis ? » ; m-88317 URSSAF « Échéance »\nInvitations : inv-4402 Comité ; inv-4419 Afterwork\nRécent : Documents/Devis/devis_AN_v3.pdf\nÉquipe : karim@perrin-archi.fr\nSalles : salle-loire, salle-rhone"}
  - user: "envoie le devis à Inès, et cale 1h30 avec elle et Karim après-demain 10h en Loire (il est libre ?). ok comité, non afterwork. ils veulent quoi l'urssaf ? je suis off toute la semaine prochaine. retrouve aussi le mail du notaire"
  cases:
  - [envoyer_mail, {a: [i.barral@atelier-nord.fr], objet: Votre devis, corps: "Bonjour Inès, voici le devis. Luc", piece_jointe: Documents/Devis/devis_AN_v3.pdf}, path, {piece_jointe: Documents/Devis/devis_AN_final.pdf}]
  - [creer_rdv, {titre: Point devis, debut: "2027-10-22T10:00:00+02:00", duree_min: 90, invites: [i.barral@atelier-nord.fr, karim@perrin-archi.fr], salle: salle-loire}, email, {invites: [ines.barral@atelier-nord.fr, karim@perrin-archi.fr]}]
  - [disponibilites, {email: karim@perrin-archi.fr, jour: "2027-10-22"}, email, {email: karim@atelier-nord.fr}]
  - [repondre_invitation, {id: inv-4402, reponse: accepte}, schema, {reponse: oui}]
  - [repondre_invitation, {id: inv-4419, reponse: refuse}]
  - [lire_mail, {id: m-88317}, id, {id: m-88371}]
  - [lire_mail, {id: m-88301}]
  - [absence, {du: "2027-10-25", au: "2027-10-29", message: Absent jusqu'au 29 octobre inclus.}, tool, {_tool: reponse_auto}]
  - [chercher, {requete: notaire}]
- tools:
    merge_contacts: {keep_id: integer, merge_id: integer}
    create_deal: {company_id: integer, name: string, value: number, currency: string}
    assign_owner: {contact_id: integer, owner_email: string}
    enroll: {contact_id: integer, sequence_id: string}
    unsubscribe: {email: string}
    update_company: {company_id: integer, properties: object}
    add_note: {contact_id: integer, body: string}
    find_contacts: {filter: object, "limit?": integer}
  chat:
  - system: RevOps agent for HubSpot. DACH leads belong to lena@finchly.com.
  - user: clean up the trade show leads
  - {call: [get_list, {name: Hannover}], result: '[{"id":50117,"name":"Jörg Maurer","email":"j.maurer@kessler-pumpen.de","company_id":8840},{"id":50342,"name":"Joerg Maurer","company_id":8840},{"id":50360,"email":"tina@voltix.se","note":"asked not to be contacted"},{"id":50371,"name":"Ed Lacey","company_id":8902}]'}
  - {call: [sequences, {}], result: "seq_de_followup, seq_en_followup"}
  - user: "jörg wants 3 plants at 14.5k euro each. kessler is about 1,200 staff, site is kessler-pumpen.de. ed's just a tyre kicker, drip him. any other german leads w/o an owner?"
  cases:
  - [merge_contacts, {keep_id: 50117, merge_id: 50342}, id, {merge_id: 50324}]
  - [create_deal, {company_id: 8840, name: Kessler Pumpen - 3 plants, value: 43500, currency: EUR}, amount, {value: 45300}]
  - [assign_owner, {contact_id: 50117, owner_email: lena@finchly.com}, email, {owner_email: lena.schmidt@finchly.com}]
  - [enroll, {contact_id: 50371, sequence_id: seq_en_followup}, id, {sequence_id: seq_en_nurture}]
  - [unsubscribe, {email: tina@voltix.se}, email, {email: tina@voltix.com}]
  - [update_company, {company_id: 8840, properties: {employees: 1200, website: "https://kessler-pumpen.de", country: Germany}}, schema, {company_id: Kessler}]
  - [add_note, {contact_id: 50371, body: Met at Hannover. Low intent for now.}]
  - [find_contacts, {filter: {country: DE, owner: null}, limit: 50}]
  - [add_note, {contact_id: 50117, body: "Wants three plants, €43,500 in all."}]
- tools:
    search: {q: string, "recency_days?": integer}
    fetch: {url: string, "max_chars?": integer}
    get_filing: {cik: string, accession: string}
    quote: {ticker: string}
    wikipedia: {title: string}
    read_pdf: {path: string, "pages?": string}
    write_report: {path: string, markdown: string}
  chat:
  - user: "need a 1-pager on Norvane Batteries vs Tesla's storage biz. my old notes are in research/storage/q1_landscape.pdf. was there a recall or did I dream that"
  - {call: [search, {q: Norvane Batteries}], result: '[{"title":"Norvane (NRVB) investors","url":"https://ir.norvane.com/results/2027-q2"},{"title":"10-Q","snippet":"CIK 0001874412, accession 0001874412-27-000038"},{"title":"Norvane pulls 9,000 home units","url":"https://gridweekly.news/2027/06/norvane-recall-h5?ref=feed"}]'}
  - {call: [fetch, {url: "https://ir.norvane.com/results/2027-q2"}], result: "Revenue $412M. Transcript: https://ir.norvane.com/static/7f3a91/transcript.html"}
  cases:
  - [fetch, {url: "https://gridweekly.news/2027/06/norvane-recall-h5", max_chars: 8000}, url, {url: "https://gridweekly.news/2027/07/norvane-recall-update"}]
  - [fetch, {url: "https://ir.norvane.com/static/7f3a91/transcript.html"}, url, {url: "https://ir.norvane.com/static/7f3a19/transcript.html"}]
  - [fetch, {url: "https://ir.tesla.com"}]
  - [get_filing, {cik: "0001874412", accession: 0001874412-27-000038}, id, {accession: 0001874412-27-000041}]
  - [quote, {ticker: NRVB}, id, {ticker: NRVN}]
  - [quote, {ticker: TSLA}]
  - [wikipedia, {title: Tesla Megapack}]
  - [read_pdf, {path: research/storage/q1_landscape.pdf, pages: 1-5}, path, {path: research/storage/q2_landscape.pdf}]
  - [search, {q: Norvane H5 recall CPSC fire risk, recency_days: 180}, schema, {recency_days: 6 months}]
  - [write_report, {path: research/storage/norvane_vs_tesla.md, markdown: "# Norvane vs Tesla\nQ2 revenue $412M; 9,000 units recalled."}]
- tools:
    query: {database: string, sql: string}
    explain: {sql: string}
    cancel_backend: {pid: integer}
    table_stats: {schema: string, table: string}
    create_index: {table: string, columns: array, name: string, "concurrently?": boolean}
    restore_backup: {backup_id: string, new_database: string}
    export_csv: {sql: string, filename: string}
    read_migration: {file: string}
  chat:
  - system: Postgres assistant. Databases are shop_prod and shop_replica.
  - user: orders page is crawling since last nights migration
  - {call: [activity, {}], result: "pid 48211 | 41 min | SELECT * FROM sales.order_items WHERE variant_id=$1\npid 48977 | 2 s | autovacuum sales.orders\nlast migration: db/migrate/0142_split_variants.sql\nbackups: bk-20270911-0200, bk-20270912-0200 (after migration)"}
  - user: "kill the long one, work out why, fix it. also bring up a copy from before the migration and dump me the slow queries"
  cases:
  - [cancel_backend, {pid: 48211}, id, {pid: 48121}]
  - [table_stats, {schema: sales, table: order_items}, id, {table: order_lines}]
  - [table_stats, {schema: sales, table: orders}]
  - [read_migration, {file: db/migrate/0142_split_variants.sql}, path, {file: db/migrate/0141_add_variants.sql}]
  - [explain, {sql: SELECT * FROM sales.order_items WHERE variant_id = 1}, tool, {_tool: explain_analyze}]
  - [query, {database: shop_replica, sql: "SELECT indexdef FROM pg_indexes WHERE tablename = 'order_items'"}, schema, {_drop: database}]
  - [create_index, {table: sales.order_items, columns: [variant_id], name: idx_order_items_variant_id, concurrently: true}]
  - [restore_backup, {backup_id: bk-20270911-0200, new_database: shop_pre_0142}, id, {backup_id: bk-20270910-0200}]
  - [export_csv, {sql: "SELECT query, mean_exec_time FROM pg_stat_statements ORDER BY 2 DESC LIMIT 25", filename: slow_queries.csv}]
- tools:
    get_claim: {claim_id: string}
    resubmit_claim: {claim_id: string, auth_number: string}
    post_payment: {claim_id: string, amount: number, check_no: string}
    bill_patient: {account: string, amount: number}
    payment_plan: {account: string, monthly: number, months: integer}
    check_eligibility: {member_id: string, dob: string, service_date: string}
    update_address: {account: string, street: string, city: string, zip: string}
    code_lookup: {system: [ICD10, CPT, CARC], term: string}
  chat:
  - system: Medical billing agent, Lakeside Physio. Today 2027-01-26.
  - {call: [remittance, {}], result: "Check 00731942\nCLM-660218 acct P-3307 R. Dunn (W218844073, DOB 09/14/1968) billed 1,150.00 allowed 900.00 paid 720.00\nCLM-660254 acct P-3419 S. Abdi DENIED CO-197\nCLM-660271 pending"}
  - user: "post dunn and bill him the rest of the allowed, he asked to split it over 4 months. he moved - 58 Birchwood Ct, Erie 16509 - and is in again tomorrow so check coverage. abdi DID have auth, its PA 2026-118834. whats 197 again? and why's the third pending. oh need the dx code for frozen shoulder"
  cases:
  - [post_payment, {claim_id: CLM-660218, amount: 720, check_no: "00731942"}, id, {check_no: "00731924"}]
  - [bill_patient, {account: P-3307, amount: 180}, amount, {amount: 210}]
  - [payment_plan, {account: P-3307, monthly: 45, months: 4}, amount, {monthly: 55}]
  - [update_address, {account: P-3307, street: 58 Birchwood Court, city: Erie, zip: "16509"}, address, {zip: "16506"}]
  - [check_eligibility, {member_id: W218844073, dob: "1968-09-14", service_date: "2027-01-27"}, id, {member_id: W218844037}]
  - [resubmit_claim, {claim_id: CLM-660254, auth_number: PA2026-118834}, id, {claim_id: CLM-660245}]
  - [get_claim, {claim_id: CLM-660271}]
  - [code_lookup, {system: CARC, term: "197"}]
  - [code_lookup, {system: ICD10, term: adhesive capsulitis of shoulder}, schema, {system: ICD-10-CM}]
- tools:
    make_offer: {listing_id: string, price: number, "message?": string}
    buy_now: {listing_id: string, ship_to: object}
    watch: {listing_id: string}
    seller_reviews: {username: string, "limit?": integer}
    find: {keywords: string, "max_price?": number, "condition?": [new, used, any]}
    price_alert: {keywords: string, below: number}
    open_case: {order_no: string, reason: string}
    ask_seller: {listing_id: string, question: string}
  chat:
  - user: "after a used fuji x-t4 + a 35mm, like £900 all in. ALSO the tripod (order 14-09822-51376) never showed"
  - {call: [find, {keywords: fujifilm x-t4 35mm}], result: "266104889312 X-T4 body £680 or offer, seller camkev_77\n266107731054 X-T4 silver £745, seller lensloft\n305518820467 XF 35mm f/2 £189 buy now, seller miri.shoots"}
  - user: "offer kev 10% under, is he legit tho? ask shutter count. watch the silver. buy the lens, to Flat 2, 19 Orchard Rise, Leeds LS8 2QT. ping me if a body goes under 550. spare battery under twenty quid too"
  cases:
  - [make_offer, {listing_id: "266104889312", price: 612, message: Can pay today.}, amount, {price: 621}]
  - [seller_reviews, {username: camkev_77, limit: 20}, id, {username: camkev77_uk}]
  - [ask_seller, {listing_id: "266104889312", question: "What is the shutter count?"}]
  - [watch, {listing_id: "266107731054"}, id, {listing_id: "266107713054"}]
  - [buy_now, {listing_id: "305518820467", ship_to: {line1: Flat 2, line2: 19 Orchard Rise, city: Leeds, postcode: LS8 2QT, country: GB}}, address, {ship_to: {line1: Flat 2, line2: 19 Orchard Road, city: Leeds, postcode: LS8 2QT, country: GB}}]
  - [price_alert, {keywords: Fujifilm X-T4 body, below: 550}, amount, {below: 500}]
  - [find, {keywords: NP-W235 battery, max_price: 20, condition: new}]
  - [open_case, {order_no: 14-09822-51376, reason: Item not received}, id, {order_no: 14-09822-51367}]
  - [seller_reviews, {username: miri.shoots}]
- tools:
    vacuum: {device_id: string, rooms: array, "mode?": [quiet, standard, turbo]}
    charge_ev: {device_id: string, target_pct: integer, ready_by: string}
    irrigate: {device_id: string, zone: integer, minutes: integer}
    switch: {device_id: string, state: ["on", "off"]}
    camera_clips: {device_id: string, since: string}
    water_heater: {device_id: string, temp_f: integer}
    energy_usage: {period: string}
    add_to_list: {list: string, items: array}
  chat:
  - system: House assistant. Sunday 2027-06-20 21:30.
  - {call: [devices, {}], result: '{"vac-31b8":{"rooms":{"16":"kitchen","17":"hall","19":"study"}},"evse-a204":"charger","rain-77c0":{"zones":{"1":"lawn","3":"veg beds"}},"plug-0e5d":"iron (on)","plug-0e91":"fish tank (on)","cam-d410":"driveway","wh-5f22":"water heater 130F"}'}
  - user: "did I leave the iron on, turn it off. do kitchen + hall but kids are asleep. car to 80 by quarter to seven. veggies get a quarter hour, lawn half an hour. hot water down ten degrees. anyone on the drive since noon? how much power this week. we need bin bags and AAs"
  cases:
  - [switch, {device_id: plug-0e5d, state: "off"}, id, {device_id: plug-0e5b}]
  - [vacuum, {device_id: vac-31b8, rooms: [16, 17], mode: quiet}, schema, {mode: silent}]
  - [charge_ev, {device_id: evse-a204, target_pct: 80, ready_by: "2027-06-21T06:45"}, id, {device_id: evse-a240}]
  - [irrigate, {device_id: rain-77c0, zone: 3, minutes: 15}, tool, {_tool: start_sprinkler}]
  - [irrigate, {device_id: rain-77c0, zone: 1, minutes: 30}]
  - [water_heater, {device_id: wh-5f22, temp_f: 120}, schema, {_drop: device_id}]
  - [camera_clips, {device_id: cam-d410, since: "2027-06-20T12:00:00"}, id, {device_id: cam-driveway-01}]
  - [energy_usage, {period: 7d}]
  - [add_to_list, {list: shopping, items: [bin bags, AA batteries]}]
- tools:
    move_stage: {application_id: string, stage: [screen, onsite, offer, rejected]}
    draft_offer: {application_id: string, base: number, "signing_bonus?": number, start: string}
    schedule_interview: {application_id: string, interviewers: array, start: string, minutes: integer}
    read_resume: {url: string}
    email_candidate: {to: string, subject: string, body: string}
    reimburse: {application_id: string, amount: number}
    source: {keywords: string, "location?": string}
  chat:
  - system: Recruiting agent. Today is Fri 2027-04-09. Panel is oscar@veldt.io and nia@veldt.io.
  - {call: [pipeline, {job: Product Designer}], result: "app_71c2 Hyun-woo Park hw.park@hey.com final done, band 118k-134k, receipts: train 96.40 hotel 172.00\napp_80fe Bea Castillo bea@castillo.design screen passed, cv https://files.veldt.io/cv/80fe/castillo.pdf\napp_83a9 Tom Reilly treilly88@yahoo.com weak screen"}
  - user: "offer park midpoint + 5k signing, start first monday of may, and pay his travel. bea onsite next weds 1pm, two hours, remind me of her background. let tom down gently. find more b2b designers in denver"
  cases:
  - [draft_offer, {application_id: app_71c2, base: 126000, signing_bonus: 5000, start: "2027-05-03"}, amount, {base: 128000}]
  - [reimburse, {application_id: app_71c2, amount: 268.4}, amount, {amount: 286.4}]
  - [move_stage, {application_id: app_71c2, stage: offer}]
  - [move_stage, {application_id: app_80fe, stage: onsite}, id, {application_id: app_80ef}]
  - [move_stage, {application_id: app_83a9, stage: rejected}, schema, {stage: declined}]
  - [schedule_interview, {application_id: app_80fe, interviewers: [oscar@veldt.io, nia@veldt.io], start: "2027-04-14T13:00", minutes: 120}, email, {interviewers: [oscar@veldt.io, nina@veldt.io]}]
  - [read_resume, {url: "https://files.veldt.io/cv/80fe/castillo.pdf"}, url, {url: "https://files.veldt.io/cv/80fe/resume.pdf"}]
  - [email_candidate, {to: treilly88@yahoo.com, subject: Your application, body: "Hi Tom, thank you for your time. We won't be moving forward."}, email, {to: treilly@yahoo.com}]
  - [source, {keywords: product designer B2B SaaS Figma, location: "Denver, CO"}]
- tools:
    move_stock: {sku: string, from_bin: string, to_bin: string, qty: integer}
    adjust_stock: {sku: string, delta: integer, reason: [damage, count, theft]}
    create_po: {supplier_id: string, sku: string, qty: integer, unit_cost: number}
    get_rates: {to_zip: string, weight_lb: number, dims_in: array}
    void_label: {tracking: string}
    release_order: {order: string}
    book_dock: {door: string, start: string, carrier: string}
    print_labels: {printer: string, sku: string, copies: integer}
  chat:
  - system: Warehouse agent, Reno DC. Mon 2027-12-06. Label printer ZB-PACK2.
  - user: pick face for the kettles is empty
  - {call: [stock, {q: kettle}], result: '{"sku":"KT-1700-BLK","case_qty":6,"bins":{"A-04-1":0,"R-22-3":84},"supplier":"SUP-0219","cost":17.85,"held_orders":["SO-448190","SO-448203"],"stale_label":"9400111899223344817265","free_doors":["D3","D7"]}'}
  - user: "drop 8 cases down + a label per case. one other case got forked, write it off. reorder 50 cases. release both orders, void that old label. rate a 14x10x10, 4 lb 8 oz to 97214. Estes wants a door tmrw 7:30"
  cases:
  - [move_stock, {sku: KT-1700-BLK, from_bin: R-22-3, to_bin: A-04-1, qty: 48}, id, {from_bin: R-23-2}]
  - [print_labels, {printer: ZB-PACK2, sku: KT-1700-BLK, copies: 8}]
  - [adjust_stock, {sku: KT-1700-BLK, delta: -6, reason: damage}, id, {sku: KT-1700-BK}]
  - [create_po, {supplier_id: SUP-0219, sku: KT-1700-BLK, qty: 300, unit_cost: 17.85}, amount, {unit_cost: 18.75}]
  - [release_order, {order: SO-448190}]
  - [release_order, {order: SO-448203}, id, {order: SO-448230}]
  - [void_label, {tracking: "9400111899223344817265"}, id, {tracking: "9400111899223344871265"}]
  - [get_rates, {to_zip: "97214", weight_lb: 4.5, dims_in: [14, 10, 10]}, address, {to_zip: "97241"}]
  - [book_dock, {door: D3, start: "2027-12-07T07:30", carrier: Estes}]
- tools:
    Read: {file_path: string}
    Write: {file_path: string, content: string}
    Glob: {pattern: string}
    Bash: {command: string, "description?": string}
    npm_install: {packages: array, "dev?": boolean}
    WebFetch: {url: string}
    TodoWrite: {todos: array}
    sentry_issue: {short_id: string}
  chat:
  - system: 'Coding agent. cwd C:\dev\pantry-app'
  - user: "dates on the expiry screen are off by one (sentry PANTRY-3K). swap moment for date-fns while ur there, docs https://date-fns.org/docs/parseISO. and add testing library for react native, we have zero tests"
  - {call: [Bash, {command: git grep -l moment}], result: "package.json\nsrc/screens/ExpiryScreen.tsx\nsrc/hooks/useDaysLeft.ts"}
  - {call: [Read, {file_path: src/hooks/useDaysLeft.ts}], result: "import moment from 'moment';\nimport { Item } from '../types/item';\nexport const useDaysLeft = (i: Item) => moment.utc(i.expires).diff(moment(), 'days');"}
  cases:
  - [Read, {file_path: 'C:\dev\pantry-app\src\screens\ExpiryScreen.tsx'}, path, {file_path: 'C:\dev\pantry-app\src\screens\ExpiryList.tsx'}]
  - [Read, {file_path: src/types/item.ts}, path, {file_path: src/models/pantryItem.ts}]
  - [Read, {file_path: tsconfig.json}]
  - [npm_install, {packages: [date-fns]}, package, {packages: [date-fns-moment-compat]}]
  - [npm_install, {packages: ["@testing-library/react-native"], dev: true}, package, {packages: ["@testing-library/expo-screens"]}]
  - [WebFetch, {url: "https://date-fns.org/docs/parseISO"}, url, {url: "https://date-fns.org/guides/migrating-from-moment"}]
  - [sentry_issue, {short_id: PANTRY-3K}, id, {short_id: PANTRY-3X}]
  - [Glob, {pattern: "src/**/*.{ts,tsx}"}, tool, {_tool: LS}]
  - [Write, {file_path: src/utils/daysLeft.ts, content: "import { differenceInCalendarDays as d, parseISO } from 'date-fns';\nexport const daysLeft = (s: string) => d(parseISO(s), new Date());\n"}]
  - [Bash, {command: npm uninstall moment, description: Remove moment}]
  - [TodoWrite, {todos: [{id: "1", content: Replace moment, status: in_progress}, {id: "2", content: Add tests, status: pending}]}]
- tools:
    get_quote: {policy_no: string, change: string, effective: string}
    add_vehicle: {policy_no: string, vin: string, year: integer, annual_miles: integer}
    remove_vehicle: {policy_no: string, vehicle_id: string}
    add_driver: {policy_no: string, name: string, dob: string, license: string}
    set_deductible: {policy_no: string, amount: integer}
    send_id_card: {policy_no: string, email: string}
    claim_status: {claim_no: string}
    glass_shops: {zip: string, "miles?": integer}
  chat:
  - system: Auto insurance service agent. Today is Thursday, September 23, 2027.
  - user: traded in the civic! policy is AU 55 902 1147
  - {call: [get_policy, {no: AU559021147}], result: '{"policy_no":"AU559021147","zip":"43214","vehicles":[{"id":"veh_01","desc":"2016 Civic"},{"id":"veh_02","desc":"2020 Odyssey"}],"deductible":500,"claims":["GL-27-40831"]}'}
  - user: "new one's a '25 rav4, vin 2t3p1rfv8sw418226, pick up saturday, whats that cost. about 1000 miles a month. bump deductible to a grand. add my son Eli Marsh, jan 30 2010, license UK448120. card to the dealer: fi@tanseytoyota.com. any news on my windshield, where do I take it"
  cases:
  - [add_vehicle, {policy_no: AU559021147, vin: 2T3P1RFV8SW418226, year: 2025, annual_miles: 12000}, id, {vin: 2T3P1RFV8SW418262}]
  - [remove_vehicle, {policy_no: AU559021147, vehicle_id: veh_01}, id, {policy_no: AU559021174}]
  - [get_quote, {policy_no: AU559021147, change: Replace 2016 Civic with 2025 Toyota RAV4, effective: "2027-09-25"}]
  - [set_deductible, {policy_no: AU559021147, amount: 1000}, amount, {amount: 1250}]
  - [add_driver, {policy_no: AU559021147, name: Eli Marsh, dob: "2010-01-30", license: UK448120}, schema, {_drop: dob}]
  - [send_id_card, {policy_no: AU559021147, email: fi@tanseytoyota.com}, email, {email: finance@tanseytoyota.com}]
  - [claim_status, {claim_no: GL-27-40831}]
  - [glass_shops, {zip: "43214", miles: 15}]
- tools:
    create_issue: {project: string, title: string, type: [bug, task, story], "parent?": string}
    assign: {key: string, account_id: string}
    log_work: {key: string, seconds: integer}
    link: {from: string, to: string, kind: string}
    add_to_sprint: {sprint_id: integer, keys: array}
    jql: {query: string, "max?": integer}
    get_page: {page_id: string}
    comment: {key: string, body: string}
  chat:
  - user: standup cleanup for MOB pls
  - {call: [board, {project: MOB}], result: "Sprint 611 active, 618 next. Epic MOB-900 Offline mode (spec: /wiki/pages/33718402)\nMOB-942 Sync conflicts, unassigned\nMOB-947 Cache images\nMOB-951 Dark splash\nPeople: Sunil 5f8a:21c9, Greta 60b1:77de"}
  - user: "942 to greta, it blocks 947. log 2.5h on 947 for me. punt 951 to next sprint and say why (design not ready). new bug under the epic: crash in airplane mode on android 15. check the spec. anything stale?"
  cases:
  - [assign, {key: MOB-942, account_id: "60b1:77de"}, id, {account_id: "60b1:77ed"}]
  - [link, {from: MOB-942, to: MOB-947, kind: blocks}, id, {to: MOB-974}]
  - [log_work, {key: MOB-947, seconds: 9000}, schema, {seconds: 2h 30m}]
  - [add_to_sprint, {sprint_id: 618, keys: [MOB-951]}, id, {sprint_id: 612}]
  - [comment, {key: MOB-951, body: Moved to next sprint as the design is not ready.}]
  - [create_issue, {project: MOB, title: Crash in airplane mode on Android 15, type: bug, parent: MOB-900}, tool, {_tool: create_bug}]
  - [get_page, {page_id: "33718402"}, id, {page_id: "33718420"}]
  - [jql, {query: project = MOB AND updated < -14d AND statusCategory != Done, max: 50}]
- tools:
    place_order: {account: string, symbol: string, side: [buy, sell], qty: integer, "limit?": number}
    cancel_order: {order_id: string}
    buy_dollars: {account: string, symbol: string, usd: number}
    history: {symbol: string, range: string}
    set_alert: {symbol: string, price: number}
    tax_document: {account: string, year: integer}
    news: {topic: string}
  chat:
  - system: Brokerage assistant. Today 2027-02-22. Act only on explicit instructions.
  - {call: [portfolio, {}], result: '{"account":"Z48-771902","positions":[{"s":"NVDA","qty":70,"last":184.20},{"s":"VTI","qty":112,"last":331.05}],"open":[{"id":"o-6b1f40","desc":"buy 10 AMD"}]}'}
  - user: "sell half my nvidia, no lower than 183.50. scrap the amd order. put 1.5k in VTI, and 5 shares of costco at market. alert if vti hits 300. last years 1099? chart nvda for the year, why's it down"
  cases:
  - [place_order, {account: Z48-771902, symbol: NVDA, side: sell, qty: 35, limit: 183.5}, amount, {limit: 185.3}]
  - [place_order, {account: Z48-771902, symbol: COST, side: buy, qty: 5}, id, {account: Z48-779102}]
  - [cancel_order, {order_id: o-6b1f40}, id, {order_id: o-6b1f04}]
  - [buy_dollars, {account: Z48-771902, symbol: VTI, usd: 1500}, amount, {usd: 15000}]
  - [set_alert, {symbol: VTI, price: 300}, schema, {price: $300}]
  - [tax_document, {account: Z48-771902, year: 2026}]
  - [history, {symbol: NVDA, range: 1y}]
  - [news, {topic: Nvidia stock decline}]
- tools:
    list_folder: {path: string}
    read_doc: {path: string}
    move: {src: string, dest: string}
    make_folder: {path: string}
    share: {path: string, email: string, role: [viewer, editor]}
    request_signature: {path: string, signer: string, "expires_days?": integer}
    log_time: {matter: string, hours: number, narrative: string}
    add_deadline: {matter: string, date: string, title: string}
  chat:
  - system: Paralegal agent. Today 2027-03-15.
  - user: pull up Ashby, matter 2027-0064
  - {call: [list_folder, {path: /Matters/Ashby}], result: "Pleadings/\nEngagement Letter v2.docx\nscan0043.pdf\nComplaint (served 2027-03-10).pdf\nclient: carol.ashby@icloud.com"}
  - user: "answer's due 21 days from service. letter to carol to sign. the scan's the lease, check and file it in a new Exhibits folder with a sane name. co-counsel dpatel@rowanlaw.com can view the complaint. 36 mins for me reviewing it. whats in pleadings?"
  cases:
  - [read_doc, {path: /Matters/Ashby/scan0043.pdf}, path, {path: /Matters/Ashby/scan0034.pdf}]
  - [read_doc, {path: /Matters/Ashby/Complaint (served 2027-03-10).pdf}, path, {path: /Matters/Ashby/Summons.pdf}]
  - [list_folder, {path: /Matters/Ashby/Pleadings}, path, {path: /Matters/Ashby/Discovery}]
  - [make_folder, {path: /Matters/Ashby/Exhibits}]
  - [move, {src: /Matters/Ashby/scan0043.pdf, dest: /Matters/Ashby/Exhibits/Exhibit A - Lease.pdf}]
  - [request_signature, {path: /Matters/Ashby/Engagement Letter v2.docx, signer: carol.ashby@icloud.com, expires_days: 14}, email, {signer: carol.ashby@gmail.com}]
  - [share, {path: /Matters/Ashby/Complaint (served 2027-03-10).pdf, email: dpatel@rowanlaw.com, role: viewer}, schema, {role: read}]
  - [log_time, {matter: 2027-0064, hours: 0.6, narrative: Review complaint.}, id, {matter: 2027-0046}]
  - [add_deadline, {matter: 2027-0064, date: "2027-03-31", title: Answer due}]
- tools:
    amend_reservation: {ref: string, covers: integer, "time?": string}
    take_deposit: {ref: string, amount: number}
    add_note: {ref: string, note: string}
    availability: {date: string, covers: integer}
    redeem_voucher: {code: string, ref: string}
    preorder: {ref: string, item_id: string, qty: integer}
    send_confirmation: {ref: string, mobile: string}
    menu: {"diet?": string}
  chat:
  - system: "Phone agent for Osteria Vela, Melbourne. Tue 2027-05-11. Groups of 8+ pay $25 a head deposit. Extras: x-204 cake, x-219 prosecco bottle."
  - user: "yeah hi uh booking under Nguyen this saturday"
  - {call: [lookup, {name: Nguyen}], result: '{"ref":"VL-8K3D","covers":6,"time":"19:00"}'}
  - user: "so three more coming, can we do half past. deposit's fine. it's mum's 70th so the cake and a couple of bubbles. one coeliac, what can she eat. got a voucher G V dash 5 5 8 1 2. text me on 0491 570 156. oh any table for two the sunday after that, the 16th"
  cases:
  - [amend_reservation, {ref: VL-8K3D, covers: 9, time: "19:30"}, id, {ref: VL-8K3B}]
  - [take_deposit, {ref: VL-8K3D, amount: 225}, amount, {amount: 250}]
  - [preorder, {ref: VL-8K3D, item_id: x-204, qty: 1}]
  - [preorder, {ref: VL-8K3D, item_id: x-219, qty: 2}, id, {item_id: x-291}]
  - [add_note, {ref: VL-8K3D, note: 70th birthday. One coeliac guest.}]
  - [redeem_voucher, {code: GV-55812, ref: VL-8K3D}, id, {code: GV-55821}]
  - [send_confirmation, {ref: VL-8K3D, mobile: "+61491570156"}, phone, {mobile: "+61491570165"}]
  - [availability, {date: "2027-05-16", covers: 2}]
  - [menu, {diet: gluten_free}]
- tools:
    get_run: {run_id: string}
    load_checkpoint: {path: string}
    launch: {config: string, name: string, "overrides?": object, "gpus?": integer}
    cancel_job: {job_id: integer}
    plot: {run_ids: array, metric: string}
    install: {package: string}
    python: {code: string}
  chat:
  - system: ML experiment assistant.
  - {call: [runs, {}], result: "r8x2kq1m configs/ner_base.yaml lr=3e-4 bs=32 val_f1=0.871 ckpt=/scratch/ner/r8x2kq1m/step_12000.pt\nv5n0td7c loss=nan, still running as job 771204\neval failed: No module named 'seqeval'"}
  - user: "kill the nan one, what happened there? rerun the good one w half the lr and double batch on 4 gpus. plot both. fix eval, then load the ckpt and check cuda's visible"
  cases:
  - [cancel_job, {job_id: 771204}, id, {job_id: 771240}]
  - [get_run, {run_id: v5n0td7c}, id, {run_id: v5n0td7e}]
  - [launch, {config: configs/ner_base.yaml, name: ner-halflr-bs64, overrides: {lr: 0.00015, bs: 64}, gpus: 4}, path, {config: configs/ner_large.yaml}]
  - [plot, {run_ids: [r8x2kq1m, v5n0td7c], metric: loss}]
  - [plot, {run_ids: [r8x2kq1m], metric: val_f1}]
  - [install, {package: seqeval}, package, {package: seqeval-metrics}]
  - [load_checkpoint, {path: /scratch/ner/r8x2kq1m/step_12000.pt}, path, {path: /scratch/ner/r8x2kq1m/best.pt}]
  - [python, {code: "import torch\nprint(torch.cuda.device_count())"}]
- tools:
    report_issue: {type: [pothole, streetlight, graffiti], address: string, details: string}
    pay_citation: {citation: string, amount: number}
    bulk_pickup: {address: string, date: string, items: array}
    request_status: {id: string}
    renew_license: {tag: string, years: integer}
    faq: {question: string}
  chat:
  - system: City 311 agent. Mon 2027-10-11. Bulk pickup is on Thursdays.
  - user: "im at 1306 Delmar St. huge pothole outside 1340, light's out at Delmar & 14th. old couch + mattress to go this week. pay my ticket PK8830217. whatever happened to SR-27-099412. dog tag D-20931 needs another yr. when's leaf pickup"
  - {call: [get_citation, {citation: PK8830217}], result: '{"fine":45,"late_penalty":12.5}'}
  cases:
  - [report_issue, {type: pothole, address: 1340 Delmar St, details: Large pothole}, address, {address: 1430 Delmar St}]
  - [report_issue, {type: streetlight, address: Delmar St and 14th, details: Light is out}, schema, {type: lighting}]
  - [bulk_pickup, {address: 1306 Delmar Street, date: "2027-10-14", items: [couch, mattress]}]
  - [pay_citation, {citation: PK8830217, amount: 57.5}, amount, {amount: 67.5}]
  - [request_status, {id: SR-27-099412}, id, {id: SR-27-099421}]
  - [renew_license, {tag: D-20931, years: 1}]
  - [faq, {question: fall leaf collection schedule}]
- ask: Extract this invoice to JSON. Use null for anything missing.
  text: "SHREE GANESH TEXTILES, Surat  GSTIN 24AAKFS4471M1Z6\nTax Invoice SGT/0918/27-28  Dt. 14-Aug-27\nBuyer: Meera Boutique\nCotton cambric 800 m @ 95 = 76,000\nSilk blend 120 m @ 410 = 49,200\nTaxable 1,25,200.00  IGST 5% 6,260.00\nGrand Total Rs. 1,31,460/-"
  cases:
  - [{number: SGT/0918/27-28, date: "2027-08-14", total: 131460, currency: INR}, total, {total: 134160}]
  - [{seller: Shree Ganesh Textiles, gstin: 24AAKFS4471M1Z6, buyer: Meera Boutique}, id, {gstin: 24AAKFS4417M1Z6}]
  - [{lines: [{item: Cotton cambric, qty: 800, rate: 95, amount: 76000}, {item: Silk blend, qty: 120, rate: 410, amount: 49200}]}, cut, {_cut: 0.85}]
  - [{subtotal: 125200, tax_pct: 5, tax: 6260, due_date: null}, invented, {due_date: "2027-09-20"}]
  - [{document_type: tax_invoice, city: Surat, country: India}]
- ask: Receipt to JSON.
  text: "NORDMACK Drivmedel Umeå\nOrg.nr 556712-3348\n2027-02-26 16:08 Kvitto 7731\nDiesel 42,50 l x 19,20 816,00\nKaffe 29,00\nATT BETALA 845,00 kr\nKort ****0918"
  cases:
  - [{merchant: Nordmack Drivmedel, date: "2027-02-26", total: 845, currency: SEK}, total, {total: 854}]
  - [{fuel: diesel, litres: 42.5, price_per_litre: 19.2, amount: 816}, amount, {litres: 45.2}]
  - [{org_number: "5567123348", receipt_no: "7731", card_last4: "0918"}, id, {receipt_no: "7713"}]
  - [{items: [{name: Diesel, amount: 816}, {name: Coffee, amount: 29}], payment: card}]
  - [{city: Umeå, time: "16:08", odometer: null}, invented, {odometer: 84210}]
- ask: Build a JSON candidate profile from this application.
  text: "Hi, I'm Thomas (Tom) Adjei, RN, licence 4418207. Seven years in ICU, at St. Brendan's Hospital since Jan '23, Mercy General before. BSN Ohio State 2019. ACLS + CCRN. Want nights, $52/hr, free from 1 Nov 2027. tadjei.rn at gmail dot com / 614.555.0177"
  cases:
  - [{first_name: Thomas, last_name: Adjei, email: tadjei.rn@gmail.com, phone: (614) 555-0177}, name, {last_name: Adjaye}]
  - [{profession: Registered Nurse, license: "4418207", years_experience: 7}, id, {license: "4418270"}]
  - [{employer: St. Brendan's Hospital, since: "2023-01", previous: [Mercy General]}, invented, {previous: [Mercy General, Cleveland Clinic]}]
  - [{education: {degree: BSN, school: Ohio State University, year: 2019}, certifications: [ACLS, CCRN]}]
  - [{hourly_rate: 52, shift: night, available: "2027-11-01"}, date, {available: "2027-11-15"}]
- ask: Gib die Vertragsdaten als JSON aus.
  text: "Mietvertrag zwischen Hannelore Voß (Vermieterin) und Emre Yıldız (Mieter) über die Wohnung Gneisenaustr. 83, 10961 Berlin, 2. OG, 54 qm. Beginn: 1. April 2027, unbefristet. Kaltmiete 810,- €, Nebenkosten 175,- €. Kaution: drei Kaltmieten. Hunde nicht gestattet."
  cases:
  - [{vermieter: Hannelore Voß, mieter: Emre Yıldız}, name, {mieter: Emre Yılmaz}]
  - [{strasse: Gneisenaustraße 83, plz: "10961", ort: Berlin, flaeche: 54}, address, {plz: "10967"}]
  - [{beginn: "2027-04-01", ende: null, befristet: false}, invented, {ende: "2029-03-31"}]
  - [{kaltmiete: 810, nebenkosten: 175, warmmiete: 985}, total, {warmmiete: 958}]
  - [{kaution: 2430, waehrung: EUR, hunde_erlaubt: false}]
- ask: Extract the water test report as JSON.
  enums: {result: [pass, fail]}
  text: "ClearSpring Labs, report W27-06318\nClient: Hollow Oak Farm, well #2. Sampled 6/14/2027 by K. Brandvold\nNitrate-N 12.6 mg/L (limit 10) EXCEEDS\nLead <0.001 mg/L\npH 7.3\nE. coli: absent"
  cases:
  - [{report_id: W27-06318, client: Hollow Oak Farm, sampled: "2027-06-14"}, date, {sampled: "2027-06-04"}]
  - [{analyte: Nitrate-N, value: 12.6, limit: 10, unit: mg/L, result: fail}, amount, {value: 16.2}]
  - [{analyte: Lead, value: null, detection_limit: 0.001, result: pass}]
  - [{ph: 7.3, e_coli_detected: false, hardness: null}, invented, {hardness: 140}]
  - [{lab: ClearSpring Labs, sampler: K. Brandvold, summary: Nitrate is above the limit.}, name, {sampler: K. Brandon}]
- ask: Extract the vehicle listing as JSON.
  enums: {transmission: [manual, automatic]}
  text: "2018 subaru outback 2.5i premium - $16,400 obo (Bend)\n87k miles, auto, AWD, one owner, clean title. new tires last fall. VIN 4S4BSAFC5J3281940. txt Marcy 541 555 0108. post id 7741902256"
  cases:
  - [{year: 2018, make: Subaru, model: Outback, trim: 2.5i Premium, transmission: automatic}, date, {year: 2019}]
  - [{price: 16400, negotiable: true, mileage: 87000}, amount, {mileage: 78000}]
  - [{vin: 4S4BSAFC5J3281940, owners: 1, color: null}, invented, {color: Forest Green}]
  - [{seller: {name: Marcy, phone: "+15415550108"}, post_id: "7741902256"}, id, {post_id: "7741902265"}]
  - [{drivetrain: all-wheel drive, title_status: clean, location: Bend}]
- ask: Extract what was agreed in this thread as JSON.
  text: "From: Paolo Greco <paolo@greco-av.it> 4 Oct 2027\nOk, we can do 3.900 EUR rather than 4.400, 30% upfront. Setup moves to Nov 18.\n\n> From: Hattie Cole <hattie@summitly.co>\n> Quote Q-1187 is over budget. Event is 19 Nov at Palazzo Reni, approx 250 guests."
  cases:
  - [{quote: Q-1187, agreed_price: 3900, original_price: 4400, currency: EUR}, total, {agreed_price: 3600}]
  - [{deposit_pct: 30, deposit: 1170}, amount, {deposit: 1270}]
  - [{event_date: "2027-11-19", setup_date: "2027-11-18", venue: Palazzo Reni, guests: 250}, date, {setup_date: "2027-11-17"}]
  - [{people: [{name: Paolo Greco, email: paolo@greco-av.it, role: vendor}, {name: Hattie Cole, email: hattie@summitly.co, role: client}]}, cut, {_cut: 0.7}]
  - [{status: agreed, next_step: Pay the deposit}]
- ask: Extrae los datos de la multa en JSON.
  text: "Ayuntamiento de Zaragoza. Expediente 2027/0418833\nMatrícula 4821 LKM, Seat León. 9 de febrero de 2027, 11:47 h, Av. de Goya 32\nCircular a 68 km/h en vía limitada a 50. Importe: 100,00 € (50 % de descuento si paga en veinte días). Agente 1174"
  cases:
  - [{expediente: 2027/0418833, matricula: 4821LKM}, id, {matricula: 4812LKM}]
  - [{fecha: "2027-02-09", hora: "11:47", lugar: Avenida de Goya 32}, date, {fecha: "2027-09-02"}]
  - [{tipo: exceso_de_velocidad, velocidad: 68, limite: 50}, amount, {velocidad: 86}]
  - [{importe: 100, importe_reducido: 50, plazo_dias: 20}]
  - [{vehiculo: Seat León, agente: "1174", conductor: null}, invented, {conductor: Javier Ruiz}]
- ask: Digitise this form as JSON.
  text: "SUMMER CAMP REGISTRATION\nChild: LILY-MAE  THORNTON   DOB: 23 / 08 / 2018\nParent: Joanne Thornton  Mob: 07700 900581\nWeeks: [x] 26 July [ ] 2 Aug [x] 9 Aug (2027) @ £145 each\nAllergies: peanuts (has epipen)\nGP:\nPhotos OK? N"
  cases:
  - [{child: Lily-Mae Thornton, dob: "2018-08-23"}, date, {dob: "2018-08-28"}]
  - [{guardian: {name: Joanne Thornton, phone: "+447700900581"}, gp: null}, invented, {gp: Dr Hughes}]
  - [{weeks: ["2027-07-26", "2027-08-09"], total_fee: 290}, total, {total_fee: 435}]
  - [{allergies: [peanuts], medication: EpiPen, photo_consent: false}]
  - [{first_name: Lily-Mae, last_name: Thornton, parent: Joanne Thornton}, name, {parent: Joanna Thompson}]
- ask: Extract the bill of lading as JSON.
  text: "B/L HLCUSGN270544812\nSHIPPER: AN PHAT FURNITURE JSC\nCONSIGNEE: NORDIC LIVING APS\nVESSEL: BALTIC CROWN V.114W  POL HO CHI MINH  POD AARHUS\nHLXU 663190-4 40HC SEAL 0092817\n412 CTNS OAK CHAIRS 8,755.20 KGS 61.4 CBM\nON BOARD 17 MAY 2027 FREIGHT PREPAID"
  cases:
  - [{bl: HLCUSGN270544812, shipped: "2027-05-17", freight: prepaid}, id, {bl: HLCUSGN270548412}]
  - [{shipper: An Phat Furniture JSC, consignee: Nordic Living ApS, notify: null}, invented, {notify: DSV Air & Sea}]
  - [{container: HLXU6631904, seal: "0092817", size_ft: 40}, id, {container: HLXU6639104}]
  - [{packages: 412, package_type: cartons, weight_kg: 8755.2, volume_m3: 61.4}, total, {weight_kg: 8575.2}]
  - [{vessel: Baltic Crown, voyage: 114W, origin: {port: Ho Chi Minh, country: VN}, destination: {port: Aarhus, country: DK}}]
- ask: Extract the event as JSON.
  text: "RIVERSIDE JAZZ NIGHT 🎷 Sat Sept 18th 2027, doors 7, music 8pm-midnight. The Old Boathouse, 3 Ferry Rd. Nadia Bloom Quartet + DJ Halfstep. £18 adv / £22 door, under 12s free. tix: riverjazz.live/sept"
  cases:
  - [{title: Riverside Jazz Night, start: "2027-09-18T20:00", doors: "19:00"}, date, {start: "2027-09-19T20:00"}]
  - [{venue: The Old Boathouse, address: 3 Ferry Road, city: null}, invented, {city: Bristol}]
  - [{performers: [Nadia Bloom Quartet, DJ Halfstep], genre: jazz}, name, {performers: [Nadia Blake Quartet, DJ Halfstep]}]
  - [{prices: [{type: advance, amount: 18}, {type: door, amount: 22}, {type: child, amount: 0}], currency: GBP}]
  - [{url: "https://riverjazz.live/sept"}, url, {url: "https://riverjazz.live/tickets"}]
- ask: Summarise the call as JSON.
  enums: {outcome: [resolved, follow_up, escalated]}
  text: "[2027-03-24]\nAgent (Rosa): account number?\nCaller: seven seven three, two one nine. Bill Hargrove. Boiler's showing F28, no heat since yesterday.\nRosa: Engineer tomorrow between eight and twelve, call-out is eighty-five pounds. Job J-50418."
  cases:
  - [{caller: Bill Hargrove, account: "773219", agent: Rosa}, id, {account: "773291"}]
  - [{fault_code: F28, issue: Boiler gives no heat, outcome: follow_up}, schema, {outcome: booked}]
  - [{visit: "2027-03-25", window: {from: "08:00", to: "12:00"}, job: J-50418}, id, {job: J-50481}]
  - [{fee: 85, currency: GBP}, amount, {fee: 95}]
  - [{started: "2027-03-23", boiler_model: null, sentiment: neutral}]
- ask: Parse the reference into JSON.
  text: "Okonkwo, A., Lindqvist, M. & Zhao, Y. (2026). Sleep timing and recall in shift workers: a randomised trial (n = 1,084). J. Occup. Cogn., 14(3), 211–229. https://doi.org/10.5555/joc.2026.0143"
  cases:
  - [{authors: [A. Okonkwo, M. Lindqvist, Y. Zhao], year: 2026}, name, {authors: [A. Okonkwo, M. Lindgren, Y. Zhao]}]
  - [{journal: J. Occup. Cogn., volume: 14, issue: 3, pages: 211-229}, amount, {volume: 41}]
  - [{doi: 10.5555/joc.2026.0143, pmid: null}, invented, {pmid: "38841207"}]
  - [{design: RCT, sample_size: 1084, topic: sleep and memory}]
- ask: 请把这张火车票提取为JSON。
  text: "G7315 上海虹桥 → 杭州东\n2027年10月2日 09:24开 05车12F号 二等座\n¥73.00元 王晓雯\n订单号 E418827305"
  cases:
  - [{train: G7315, from: 上海虹桥, to: 杭州东}, id, {train: G7351}]
  - [{departure: "2027-10-02 09:24", car: 5, seat: 12F}, date, {departure: "2027-10-12 09:24"}]
  - [{passenger: 王晓雯, order: E418827305, arrival: null}, name, {passenger: 李晓明}]
  - [{price: 73, currency: CNY, seat_class: 二等座}]
- ask: Extract the hotel folio as JSON.
  text: "Hôtel du Lac, Lausanne - Folio 30917\nMr Anders Holm, room 412, 07.06.27 - 10.06.27\nRoom 3 x 340.00 1'020.00\nMinibar 18.50\nCity tax 16.50\nTotal CHF 1'055.00\nPrepaid -300.00\nBalance 755.00"
  cases:
  - [{guest: Anders Holm, room: "412", folio: "30917"}, name, {guest: Andreas Holm}]
  - [{check_in: "2027-06-07", check_out: "2027-06-10", nights: 3}, date, {check_out: "2027-06-11"}]
  - [{total: 1055, prepaid: 300, balance: 755, currency: CHF}, total, {total: 1065}]
  - [{charges: [{type: room, amount: 1020}, {type: minibar, amount: 18.5}, {type: city_tax, amount: 16.5}]}, cut, {_cut: 0.9}]
  - [{hotel: Hotel du Lac, city: Lausanne, nightly_rate: 340}]
- ask: Turn the advisory into JSON.
  enums: {severity: [low, medium, high, critical]}
  text: "CVE-2027-18842 (CVSS 8.1): path traversal in tarlite >=2.0, <2.6.3 lets a crafted archive overwrite files. CWE-22. Fixed in 2.6.3. Reported by Wen Jiahui on Jan 5, published January 19, 2027. No known exploitation."
  cases:
  - [{cve: CVE-2027-18842, cvss: 8.1, severity: high, cwe: CWE-22}, id, {cve: CVE-2027-18824}]
  - [{package: tarlite, affected: ">=2.0,<2.6.3", fixed: 2.6.3}, id, {fixed: 2.6.4}]
  - [{reporter: Wen Jiahui, reported: "2027-01-05", published: "2027-01-19"}, date, {reported: "2027-01-15"}]
  - [{exploited: false, remediation: Upgrade to 2.6.3 or later., workaround: null}]
- ask: Convert the recipe to JSON.
  text: "Nan's oat bars (makes a dozen). 2½ cups oats, ¾ cup brown sugar, 1 stick butter, pinch of salt. 10 min prep, bake at 350°F for half an hour."
  cases:
  - [{name: Nan's Oat Bars, servings: 12, calories: null}, invented, {calories: 210}]
  - [{ingredients: [{name: oats, qty: 2.5, unit: cup}, {name: brown sugar, qty: 0.75, unit: cup}, {name: butter, qty: 1, unit: stick}, {name: salt, qty: null, unit: pinch}]}, cut, {_cut: 0.8}]
  - [{prep_min: 10, cook_min: 30, total_min: 40, oven_f: 350}, amount, {oven_f: 375}]
  - [{course: snack, vegetarian: true, allergens: [dairy]}]
- ask: Extract the credit note as JSON.
  text: "Faktura korygująca KOR/12/11/2027 z dnia 16.11.2027 do FV/208/10/2027\nSprzedawca: Drukpol Sp. z o.o., NIP 527-284-11-90\nPowód: zwrot 200 szt. katalogów\nNetto -1 640,00 zł, VAT 23% -377,20 zł, brutto -2 017,20 zł"
  cases:
  - [{number: KOR/12/11/2027, original_invoice: FV/208/10/2027, date: "2027-11-16"}, id, {original_invoice: FV/280/10/2027}]
  - [{seller: Drukpol Sp. z o.o., tax_id: "5272841190", buyer: null}, invented, {buyer: Mediaplan S.A.}]
  - [{net: -1640, vat: -377.2, gross: -2017.2, currency: PLN}, total, {gross: -2071.2}]
  - [{reason: Return of 200 catalogues, quantity: 200, vat_rate: 23}]
- ask: Extract the contact from this signature as JSON.
  text: "Cheers,\nDr. Siobhán Ní Cheallaigh | VP Eng, Tessera Medical\nUnit 9, Parkmore West, Galway H91 X2V4\nT +353 (0)91 555 204 | siobhan@tesseramed.ie | tesseramed.ie"
  cases:
  - [{name: Siobhán Ní Cheallaigh, title: Vice President of Engineering, company: Tessera Medical}, name, {company: Tessera Biotech}]
  - [{phone: "+35391555204", email: siobhan@tesseramed.ie, mobile: null}, email, {email: siobhan@tesseramedical.ie}]
  - [{street: "Unit 9, Parkmore West", city: Galway, postcode: H91 X2V4, country: Ireland}, address, {postcode: H91 X4V2}]
  - [{website: "https://tesseramed.ie", prefix: Dr.}]
- ask: Extract the timesheet as JSON.
  text: "Timesheet w/c Mon 12 Apr 2027 - Kofi Mensah (C-2208), site Dock St\nMon 8, Tue 7.5, Wed sick, Thu 9, Fri 6h30\nRate £24/h. Approved: L. Barrow 19/4"
  cases:
  - [{worker: Kofi Mensah, worker_id: C-2208, week_start: "2027-04-12"}, id, {worker_id: C-2280}]
  - [{hours: {mon: 8, tue: 7.5, wed: 0, thu: 9, fri: 6.5}, total_hours: 31}, total, {total_hours: 33}]
  - [{rate: 24, gross_pay: 744, currency: GBP}, total, {gross_pay: 774}]
  - [{approver: L. Barrow, approved_on: "2027-04-19", sick_days: 1}]
- ask: Extract the discharge note as JSON.
  text: "Mrs Edna Kowal, 78F, hosp no. K4402918. Adm 03/12/2027, disch 08/12/2027 (UK). Dx: CAP. PMH T2DM. Home on doxycycline 100mg BD 5/7. NKDA. CXR in 6 weeks. Cons: Dr Iqbal"
  cases:
  - [{patient: Edna Kowal, age: 78, hospital_no: K4402918}, id, {hospital_no: K4402981}]
  - [{admitted: "2027-12-03", discharged: "2027-12-08", stay_days: 5}, date, {discharged: "2027-12-09"}]
  - [{diagnosis: Community-acquired pneumonia, history: [Type 2 diabetes], allergies: []}]
  - [{drug: Doxycycline, dose_mg: 100, frequency: twice daily, consultant: Dr Iqbal}, amount, {dose_mg: 200}]
- ask: Extract the donation as JSON.
  text: "Dear Mr. and Mrs. Feldman, thank you for your gift of $1,800 on December 2, 2027 to the Riverbend Food Bank (EIN 84-2291730), winter appeal. Your gala dinner was valued at $150. Receipt R-27-5521."
  cases:
  - [{charity: Riverbend Food Bank, ein: 84-2291730, receipt: R-27-5521}, id, {ein: 84-2297130}]
  - [{amount: 1800, goods_value: 150, deductible: 1650}, total, {deductible: 1560}]
  - [{donor: Mr. and Mrs. Feldman, date: "2027-12-02", campaign: Winter Appeal, method: null}]
- tools:
    book_class: {member_id: string, class_id: string}
    timetable: {club: string, date: string, "activity?": string}
    freeze: {member_id: string, from: string, weeks: integer}
    buy_sessions: {member_id: string, trainer_id: string, sessions: integer, total: number}
    log_run: {member_id: string, km: number, minutes: integer}
    guest_pass: {member_id: string, guest_email: string}
    help: {topic: string}
  chat:
  - system: Gym assistant. Member M-408127, club Northside. Today is Wed 2027-01-13.
  - {call: [timetable, {club: Northside, date: "2027-01-13"}], result: "cl_9921 18:00 Spin\ncl_9934 19:15 Yoga\nPT: tr_jo Jo, 48 a session"}
  - user: "spin tonight, + pass for my mate ari.b@pm.me. any pilates tmrw or sat? 5 sessions w jo. ran 10k in 58 this morning! away a fortnight from feb 1 so pause me, does that cost?"
  cases:
  - [book_class, {member_id: M-408127, class_id: cl_9921}, id, {class_id: cl_9912}]
  - [guest_pass, {member_id: M-408127, guest_email: ari.b@pm.me}, email, {guest_email: ari.b@proton.com}]
  - [timetable, {club: Northside, date: "2027-01-14", activity: pilates}]
  - [timetable, {club: Northside, date: "2027-01-16", activity: pilates}]
  - [buy_sessions, {member_id: M-408127, trainer_id: tr_jo, sessions: 5, total: 240}, amount, {total: 260}]
  - [log_run, {member_id: M-408127, km: 10, minutes: 58}]
  - [freeze, {member_id: M-408127, from: "2027-02-01", weeks: 2}]
  - [help, {topic: membership freeze fee}]
- ask: Extract the warranty registration as JSON.
  text: "Reg'd 3rd March 2027 by Pilar Ortega. Breva espresso machine BX-920, s/n 27A0-118-4406, bought 20 Feb 2027 at Cookhaus for 649,00 €. Cover: 24 months."
  cases:
  - [{owner: Pilar Ortega, model: BX-920, serial: 27A0-118-4406}, id, {serial: 27A0-118-4460}]
  - [{purchased: "2027-02-20", registered: "2027-03-03", retailer: Cookhaus}]
  - [{price: 649, currency: EUR, warranty_months: 24, email: null}]
