# Model-written and model-labelled. No person has checked these, and everyone in them is made up.
#
# A case is [right answer, kind of fault, what the faulty twin changes]. `_cut` keeps that share of
# the text. `enums` and `types` go into the request's schema.
- kind: invoices
  ask: Extract the invoice as JSON.
  text: "Rechnung Nr. RE-2027/0412 vom 3. Februar 2027\nHolzwerk Brandl GmbH, Gewerbestraße 8, 83022 Rosenheim\n5 x Eichenplatte à 210,50 € = 1.052,50 €\nMwSt 19 %: 199,98 €\nGesamt 1.252,48 €\nZahlbar innerhalb von 14 Tagen. IBAN DE02 7116 0000 0001 2345 67"
  cases:
    - [{number: RE-2027/0412, date: "2027-02-03", total: 1252.48, currency: EUR}, number, {total: 1225.48}]
    - [{vendor: Holzwerk Brandl GmbH, due_date: "2027-02-17", po_number: null, vat_rate: 0.19}, date, {due_date: "2027-03-05"}]
    - [{lines: [{item: Eichenplatte, quantity: 5, unit_price: 210.5}], net: "1052.50"}, cut, {_cut: 0.7}]
    - [{iban: DE02711600000001234567, country: DE, paid: false, confidence: 0.93}, id, {iban: DE02711600000001234576}]
- kind: invoices
  ask: Return the receipt's fields in JSON.
  enums: {category: [meals, travel, office]}
  text: "BLUE HERON CAFE\n412 Pine St Seattle WA\n11/04/26 12:41 PM  Chk 5521\n2 Latte      9.50\n1 Club Sand 14.25\nSubtotal 23.75\nTax 2.43\nTip 4.00\nTOTAL $30.18\nVISA ************8841"
  cases:
    - [{merchant: Blue Heron Cafe, date: "2026-11-04", total: 30.18, category: meals}, date, {date: "2026-11-14"}]
    - [{time: "12:41", card_last4: "8841", total_cents: 3018, currency: USD}, id, {card_last4: "8814"}]
    - [{items: [{name: Latte, qty: 2, unit_price: 4.75}, {name: Club Sandwich, qty: 1, unit_price: 14.25}], tax: 2.43}, number, {tax: 2.34}]
    - [{address: "412 Pine Street, Seattle, WA", category: meals, tip: 4}, schema, {category: food}]
- kind: resumes
  ask: Parse this CV into JSON.
  text: "MARISOL VEGA-ORTIZ\nmarisol.vo@mail.example | 07700 900 412 | linkedin.com/in/mvegaortiz\nSenior Data Engineer, Tidewater Analytics, Sept 2021 – present\nData Analyst, Corrin & Webb, Mar 2018 – Aug 2021\nBSc Mathematics, Univ. of Leeds, 2017\nPython, Spark, dbt, Postgres. Expects £85k."
  cases:
    - [{name: Marisol Vega-Ortiz, email: marisol.vo@mail.example, phone: "+447700900412"}, address, {email: marisol.vega@mail.example}]
    - [{jobs: [{employer: Tidewater Analytics, start: 2021-09, end: null}, {employer: Corrin and Webb, start: "2018-03-01", end: 2021-08}]}, name, {jobs: [{employer: Northgate Systems, start: 2021-09, end: null}]}]
    - [{school: University of Leeds, graduated: 2017, salary: 85000, seniority: senior}, number, {salary: 95000}]
    - [{skills: [Python, Spark, dbt, PostgreSQL], profile: "https://www.linkedin.com/in/mvegaortiz"}, name, {skills: [Python, Spark, Kubernetes]}]
- kind: resumes
  ask: Give me the job advert as JSON.
  enums: {work_mode: [onsite, hybrid, remote]}
  text: "Pellam Robotics is hiring a Firmware Lead (ref PR-2291) in Austin, Texas, three days a week in the office. $150-185K plus equity. You have seven or more years of C++ and RTOS work. Apply by the 1st of March, 2027 to talent@pellam.example."
  cases:
    - [{company: Pellam Robotics, salary_min: 150000, salary_max: 185000, work_mode: hybrid}, number, {salary_max: 195000}]
    - [{title: Firmware Lead, min_years: 7, deadline: "2027-03-01"}, number, {min_years: 5}]
    - [{location: {city: Austin, state: TX, country: United States}, reference: PR-2291}, name, {location: {city: Dallas, state: TX, country: United States}}]
    - [{contact: talent@pellam.example, visa_sponsorship: N/A, equity: true}, cut, {_cut: 0.9}]
- kind: contracts
  ask: Extract the key terms as JSON.
  text: "This Lease is made this 15th day of June, 2026 between Aldous Property Holdings LLC (\"Landlord\") and Kiri Tamati (\"Tenant\") for a term of two (2) years. Rent is Two Thousand Four Hundred Dollars per month. The deposit equals one and a half months' rent. Either party may end it on sixty days' notice. Late payments bear interest at 1.5% monthly. Oregon law governs."
  cases:
    - [{landlord: Aldous Property Holdings LLC, tenant: Kiri Tamati, signed: "2026-06-15"}, name, {tenant: Kiri Thompson}]
    - [{monthly_rent: 2400, term_months: 24, deposit: 3600}, number, {monthly_rent: 2100}]
    - [{notice_days: 60, late_interest: 1.5%, governing_law: Oregon, auto_renews: null}, number, {notice_days: 45}]
    - [{type: residential_lease, annual_rent: 28800, end_date: "2028-06-14"}, date, {end_date: "2027-12-31"}]
- kind: contracts
  ask: Fill in the policy record. JSON only.
  types: {premium: number}
  text: "Police n° HAB-77 410 932. Assurée : Mme Élodie Garnier, 12 bis avenue Foch, 69006 Lyon. Prise d'effet le 1er août 2027. Cotisation annuelle : 1 184,60 € TTC. Franchise 250 €. Plafond de garantie : 1,5 million d'euros."
  cases:
    - [{policy_number: HAB-77410932, insured: Elodie Garnier, premium: 1184.6}, schema, {premium: "1 184,60 €"}]
    - [{start_date: "2027-08-01", deductible: 250, currency: EUR}, date, {start_date: "2027-04-01"}]
    - [{limit: 1500000, language: fr, kind: home insurance}, number, {limit: 2500000}]
    - [{street: 12 bis avenue Foch, postcode: "69006", city: Lyon, country: France}, address, {postcode: "69003"}]
- kind: medical notes
  ask: Structure this note as JSON.
  text: "Pt: Harold Nkemelu, DOB 7/22/1958, MRN 5510-2287. Seen 14 Jan 27. BP 142/88, HR 76, T 98.6F, wt 198 lb. Continue lisinopril 20mg daily; start atorvastatin 40 mg qhs. Allergic to penicillin. RTC in 6 weeks."
  cases:
    - [{patient: {first: Harold, last: Nkemelu}, dob: "1958-07-22", mrn: "55102287"}, date, {dob: "1958-07-12"}]
    - [{systolic: 142, diastolic: 88, pulse: 76, weight_kg: 89.8}, number, {diastolic: 98}]
    - [{medications: [{name: Lisinopril, dose: 20 mg, frequency: once daily}, {name: Atorvastatin, dose: 40 mg, frequency: at bedtime}]}, number, {medications: [{name: Lisinopril, dose: 10 mg, frequency: once daily}]}]
    - [{allergies: [Penicillin], visit: "2027-01-14", follow_up_days: 42, sex: unknown}, name, {allergies: [Penicillin, Sulfa]}]
- kind: medical notes
  ask: Lab report to JSON please
  enums: {flag: [low, normal, high]}
  text: "Accession L27-004418   Collected 2027-03-09 07:55\nOrdered by: OYELARAN, FUNMI MD\nTest | Result | Ref\nHemoglobin | 10.9 g/dL | 12.0-15.5\nPlatelets | 245 x10^3/uL | 150-400\nTSH | .82 mIU/L | 0.4-4.0\nBase excess | -2.5 mmol/L |"
  cases:
    - [{test: Hemoglobin, value: 10.9, unit: g/dL, flag: low}, number, {value: 11.9}]
    - [{accession: L27-004418, collected_at: "2027-03-09T07:55:00", physician: Dr. Funmi Oyelaran}, date, {collected_at: "2027-03-09T09:55:00"}]
    - [{tsh: 0.82, base_excess: -2.5, range: {low: 0.4, high: 4}}, number, {tsh: 8.2}]
    - [{tests: [Hemoglobin, Platelets, TSH, Base excess], test_count: 4, platelets: 245}, name, {tests: [Hemoglobin, Platelets, Ferritin]}]
- kind: tickets
  ask: Triage this email. Answer in JSON.
  enums: {priority: [p1, p2, p3]}
  text: "From: Gus Palmeri <gus@tanager.example>\nSent: Monday, April 5, 2027 4:32 PM\n\nThird time writing!! Since v4.2.1 the export dies with E-5031 and about forty of our people can't work. Account 88-20417. We pay you 1.2k a month. Call me tomorrow on 555-0148."
  cases:
    - [{customer: Gus Palmeri, sentiment: angry, priority: p1, category: Bug Report, error_code: E-5031}, id, {error_code: E-5013}]
    - [{version: 4.2.1, users_affected: 40, churn_risk: 0.8, tags: [export, regression]}, id, {version: 4.1.2}]
    - [{received: "2027-04-05T16:32:00", callback_date: "2027-04-06", phone: 555-0148}, address, {phone: 555-0184}]
    - [{account: 88-20417, monthly_spend: 1200, priority: p1, team: Engineering}, schema, {priority: urgent}]
- kind: tickets
  ask: Analyse the review and output JSON.
  text: "★★★★☆ by trailmum_82, Oct 3rd 2026. Bought the Kestrel 2P tent for 229 quid at Hilltop Supplies. Pitches in ten minutes, weighs 1.9kg, but a pole snapped on night two. They replaced it within a week."
  cases:
    - [{rating: 4, product: Kestrel 2P, sentiment: Mostly Positive, reviewer: trailmum_82}, name, {product: Osprey 3P}]
    - [{price: {amount: 229, currency: GBP}, date: "2026-10-03", would_recommend: true}, number, {price: {amount: 299, currency: GBP}}]
    - [{weight_g: 1900, setup_minutes: 10, topics: [durability, customer service]}, number, {weight_g: 2400}]
    - [{retailer: Hilltop Supplies, pros: [quick to pitch, light], cons: [pole broke]}, name, {retailer: Mountain Warehouse}]
- kind: shipping
  ask: Extract the shipment as JSON.
  text: "B/L MAEU 2204 81937. Shipper: Ningbo Haitai Tools Co., Ltd. Vessel ELLY STAR voy 114W. Container MSKU-771204-3, 40HC, 860 cartons, gross 18.4 t, 62.5 CBM. ETD Ningbo 28-DEC-2026, ETA Rotterdam 02-FEB-2027. FOB."
  cases:
    - [{bill_of_lading: MAEU220481937, container: MSKU7712043, incoterm: FOB}, id, {container: MSKU7712034}]
    - [{etd: "2026-12-28", eta: "2027-02-02", transit_days: 36}, date, {eta: "2026-02-02"}]
    - [{gross_weight_kg: 18400, volume_m3: 62.5, packages: 860}, number, {packages: 680}]
    - [{shipper: Ningbo Haitai Tools Co Ltd, vessel: Elly Star, destination: Rotterdam, consignee: ""}, name, {destination: Hamburg}]
- kind: shipping
  ask: Turn this chat order into JSON.
  text: "hey its Bea from Luma Bakery, can we get 3 dozen sourdough, half a dozen rye and 20 baguettes for sat 12 june, by half past six in the morning? back door, 9 Cable Walk, E1 8JD. PO is lb-0612. same price as before (£2.80 a loaf)"
  cases:
    - [{items: [{product: sourdough, quantity: 36}, {product: rye, quantity: 6}, {product: baguette, quantity: 20}]}, number, {items: [{product: sourdough, quantity: 36}, {product: baguette, quantity: 25}]}]
    - [{customer: Luma Bakery, contact: Bea, po: LB-0612}, id, {po: LB-0621}]
    - [{delivery_date: "2027-06-12", deliver_by: "06:30", day: Saturday}, date, {deliver_by: "07:30"}]
    - [{address: "9 Cable Walk, London E1 8JD", unit_price: 2.8, email: null}, address, {email: bea@lumabakery.example}]
- kind: finance news
  ask: Pull the figures into JSON.
  text: "Orrin Semiconductor (NASDAQ: ORRN) said on Thursday, Jan. 28, 2027 that fourth-quarter revenue rose 12% to $3.42 billion. It posted a net loss of $(87) million, or 31 cents a share. Chief executive Dana Whitlock will cut 1,100 jobs. Gross margin was 48.5 percent."
  cases:
    - [{company: Orrin Semiconductor, ticker: ORRN, revenue: 3420000000, quarter: Q4}, number, {revenue: 3240000000}]
    - [{net_income_millions: -87, eps: -0.31, growth: 0.12}, number, {eps: -0.13}]
    - [{ceo: Dana Whitlock, layoffs: 1100, date: 28/01/2027, event_type: Earnings}, name, {ceo: Dana Whitfield}]
    - [{revenue: $3.42B, gross_margin: 48.5, outlook: not stated}, cut, {_cut: 0.5}]
- kind: finance news
  ask: Convert the statement to JSON.
  text: "Zürcher Handelsbank, Konto CH93 0076 2011 6238 5295 7\nPeriod 01.09.2026 - 30.09.2026\nOpening CHF 12'480.15\n03.09. Miete Sommer AG 2'150.00-\n25.09. Salary Novaplan 7'904.30\nClosing CHF 18'234.45"
  cases:
    - [{opening: 12480.15, closing: 18234.45, currency: CHF}, number, {closing: 18243.45}]
    - [{from: "2026-09-01", to: "2026-09-30", iban: CH9300762011623852957}, date, {to: "2026-10-31"}]
    - [{transactions: [{date: "2026-09-03", amount: -2150, type: debit}, {date: "2026-09-25", amount: 7904.3, type: credit}]}, date, {transactions: [{date: "2026-09-13", amount: -2150, type: debit}]}]
    - [{bank: Zürcher Handelsbank, net_change: 5754.3, employer: Novaplan}, name, {employer: Novartis}]
- kind: events
  ask: "Today is Wednesday 10 March 2027. Make a calendar entry in JSON."
  text: "Hi all, retro is moved to next Tuesday, 2-3:30pm, in the Fjord room. Anneke and Raj are presenting. Dial in at meet.example/abc-defg-hij. Budget for snacks: twenty-five euros."
  cases:
    - [{title: Team Retrospective, date: "2027-03-16", start: "14:00", end: "15:30"}, date, {date: "2027-03-18"}]
    - [{room: Fjord, presenters: [Anneke, Raj], duration_minutes: 90}, name, {presenters: [Anneke, Raj, Tobias]}]
    - [{link: "https://meet.example/abc-defg-hij", recurring: false}, url, {link: "https://meet.example/xyz-retro-123"}]
    - [{budget: 25, currency: EUR, start: "2027-03-16T14:00:00"}, number, {budget: 35}]
- kind: events
  ask: Extract the itinerary. Reply with JSON.
  text: "Confirmación QX7L2B. Pasajero: GARCIA/LUCIA MS. Vuelo IB 3166, Madrid (MAD) a Londres Heathrow (LHR), 7 de diciembre de 2026, salida 18h45, llegada 20:10. Asiento 23C. Equipaje: 1 x 23 kg. Importe: 187,34 EUR"
  cases:
    - [{confirmation: QX7L2B, passenger: Lucia Garcia, flight: IB3166}, id, {flight: IB3616}]
    - [{departure: "2026-12-07T18:45", arrival: "2026-12-07T20:10", from: MAD, to: LHR}, date, {departure: "2026-12-17T18:45"}]
    - [{seat: 23C, bags: 1, bag_kg: 23, fare: 187.34}, id, {seat: 32C}]
    - [{origin: Madrid, destination: London Heathrow, price: "€187.34", cabin: null}, number, {price: "€178.34"}]
- kind: listings
  ask: Extract the listing to JSON.
  text: "Charming 3-bed, 2.5 bath craftsman at 1847 NE Alameda Dr, Portland. 2,140 sq ft on a quarter acre, built 1926. Offered at $749,900; HOA none. MLS# 27104488. Call Ruth Okafor, Stonebridge Realty, 503.555.0166."
  cases:
    - [{bedrooms: 3, bathrooms: 2.5, square_feet: 2140, year_built: 1926}, number, {year_built: 1962}]
    - [{price: 749900, hoa_fee: 0, lot_acres: 0.25, property_type: Single Family}, number, {price: 794900}]
    - [{agent: {name: Ruth Okafor, phone: (503) 555-0166}, mls: 27104488}, id, {mls: 27104848}]
    - [{address: 1847 Northeast Alameda Drive, city: Portland, price_per_sqft: 350.42}, address, {address: 1874 Northeast Alameda Drive}]
- kind: listings
  ask: Product data as JSON.
  types: {in_stock: boolean}
  text: "<h1>Voltra AX-900 Cordless Drill</h1><span class=price>&pound;129<sup>.99</sup></span> was £159.99. 18V, 2x 4.0Ah batteries, 0–1,800 rpm, 65Nm. 1.6 kg. EAN 5012345678900. Three-year warranty. Only 4 left!"
  cases:
    - [{brand: Voltra, model: AX-900, price: 129.99, in_stock: true}, schema, {in_stock: "yes"}]
    - [{voltage: 18, max_rpm: 1800, torque_nm: 65, battery: 4Ah}, number, {torque_nm: 85}]
    - [{ean: "5012345678900", warranty_months: 36, stock: 4}, id, {ean: "5012345687900"}]
    - [{list_price: 159.99, discount: 30, category: Power Tools, weight: 1600 g}, number, {list_price: 169.99}]
- kind: papers
  ask: Extract the study's details in JSON.
  text: "Lindqvist A, Mbeki T, Zhou Y. Early mobilisation after hip surgery: a randomised trial. J Orthop Rehab. 2025;41(3):211-9. doi:10.5555/jor.2025.0412. We randomised 312 patients (156 per arm) at nine hospitals. Stay fell from 8.1 to 6.4 days (p<.001). NCT04881227."
  cases:
    - [{authors: [A. Lindqvist, T. Mbeki, Y. Zhou], year: 2025, design: RCT}, name, {authors: [A. Lindqvist, T. Mbeki, R. Patel]}]
    - [{n: 312, sites: 9, p_value: 0.001, difference_days: 1.7}, number, {n: 321}]
    - [{doi: "https://doi.org/10.5555/jor.2025.0412", registration: NCT04881227}, id, {registration: NCT04818227}]
    - [{title: "Early mobilisation after hip surgery: a randomised trial", volume: 41, issue: 3, pages: 211-219}, number, {volume: 14}]
- kind: papers
  ask: Summarise the log as a JSON incident record.
  enums: {severity: [minor, major, critical]}
  text: "Mar 14 02:17:09 edge-fra-3 nginx[2291]: upstream timed out, client 198.51.100.23, request GET /api/v3/cart, 504\nMar 14 02:41:52 edge-fra-3 recovered. 1,932 of 48,300 requests failed. Ack by s.moreau, INC0048812 (2027)"
  cases:
    - [{host: edge-fra-3, status_code: 504, severity: major, endpoint: /api/v3/cart}, id, {host: edge-fra-2}]
    - [{started: "2027-03-14T02:17:09Z", ended: "2027-03-14T02:41:52Z"}, date, {ended: "2027-03-14T03:41:52Z"}]
    - [{failed: 1932, error_rate: 0.04, client_ip: 198.51.100.23}, address, {client_ip: 198.51.100.32}]
    - [{incident: INC0048812, owner: s.moreau, root_cause: upstream timeout}, id, {incident: INC0048821}]
