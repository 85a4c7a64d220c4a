/** Everyday words for what software works on, in the notation of `thesaurus-actions.ts`. */
export const THINGS = `
dir subfolder subdirectory desktop downloads home_dir location somewhere > folder directory
document doc disk drive readme txt md json yaml yml log csv config computer machine laptop spreadsheet presentation pdf > file
txt md json yaml yml log csv ts js py html plain > text
hierarchy structure layout laid_out outline nested organized organised recursive subfolder map bird's_eye overview skeleton all_levels > tree structure
big large huge small heavy biggest largest smallest space room hog bytes kb mb gb weigh bulky take_up taking_up storage disk_usage length fat > size
how_old last_touched last_changed last_edited modified owner timestamp how_big how_large permission attributes created_on last_saved last_opened last_updated writable read_only executable age exist > metadata info stat
picture photo pic png jpg jpeg gif svg webp logo icon drawing illustration artwork > image photo media
sound voice recording mp3 wav listen speech podcast > audio media
clip footage mp4 mov youtube youtu > video
subtitle caption spoken dictation > transcript transcribe
several many both these batch bulk at_once in_one_go together each > multiple batch
ending_in ends_with starting_with named extension wildcard regex > pattern glob
docx report letter essay memo > document word
xlsx xls csv excel cell workbook > spreadsheet sheet worksheet excel
pptx ppt deck powerpoint keynote > presentation slide
checkpoint snapshot_my save_my_work check_in record_my lock_in > commit
queue_up next_commit start_tracking mark_for unstage index > stage staging add
unstage take_back un_add back_out > reset unstage
version_control source_control working_copy repo commit branch stash > git
hop_over work_on move_to switch_to jump_to check_out > checkout switch
utc gmt est pst cet jst local_time my_time their_time time_there time_difference > timezone convert
article blog webpage website site link online internet > fetch scrape web
takeaway finding conclusion observation lesson > insight memo note
graph plot diagram histogram pie visualize visualise flowchart > chart diagram plot
wiki doc note article journal entry notebook notepad vault > page note document
paragraph bullet heading section checkbox line > block content
db sql sqlite postgres postgresql mysql mongo mongodb table > database
table row record entries spreadsheet dataset > database table row record data_source
how_many average total top revenue sales customers orders how_much sum most least highest lowest per grouped select > query sql
column field attribute structure shape datatype definition > schema property column
repo project codebase open_source library > repository repo
bug ticket defect problem report backlog feature_request complaint story epic broken complain maintainer glitch fault > issue ticket
pr prs mr propose contribution ready_for look_over my_work my_changes > pull_request merge_request
history changelog recent lately landed who_changed check_in revision past timeline worked_on checkpoint last_change author happened activity last_week yesterday > commit log history
main master develop trunk hotfix line_of_work feature > branch
ci build green red pass fail pipeline test actions > status check workflow pipeline
uncommitted unstaged dirty working_copy modified pending unsaved untracked so_far state clean not_yet_committed > status diff
function class method defined implementation snippet source symbol usage > code symbol
manual guide tutorial reference how_do_i how_to syntax api example sample usage mean docs > documentation docs
framework sdk module dependency npm pip crate react vue angular svelte django flask rails express > library package
who person people member teammate colleague developer account handle someone everyone staff employee > user member contact profile
whoami who_am_i myself signed_in_as logged_in_as my_account > self me
person people someone company thing contact profile entry place organization > entity node
fact detail trait preference likes prefers favourite favorite tidbit info note > observation fact
k8s kube cluster pod namespace deployment replica ingress configmap daemonset statefulset cronjob helm prod crashloop crashlooping workload > kubernetes kubectl
container compose dockerfile > docker container pod
cluster environment staging production > context cluster
release > chart helm release
output print stdout stderr tail crash die trace error warning > log
shell terminal bash cli ls npm make inside ssh > command exec execute shell
cpu ram pid program app running > process
env variable configured settings > environment configuration
site website webpage homepage web_app web chrome firefox tab online frontend scroll > browser page web
tab window > tab page
link address website article blog post site website online > url
button link box field menu heading banner checkbox icon > element
on_this_page on_the_page on_this_site on_the_site on_screen visible dom > snapshot
menu picker combobox > dropdown option
popup pop_up alert modal prompt dismiss confirmation > dialog
escape esc enter ctrl cmd alt shift arrow shortcut hotkey backspace > key keyboard
js cookie dom expression local_storage session_storage scroll > javascript script evaluate
error warning exception throw frontend > console error
xhr ajax api_call http traffic endpoint payload header response > network request
slow slowly fast speed lag sluggish laggy profile bottleneck latency > performance trace
seo a11y accessible best_practice score quality > audit accessibility
leak ram > heap memory
font colour color margin padding theme > css style
google bing duckduckgo internet online information_on look_up latest is_it_true fact_check > web_search search
who_won who_is what_is > web_search
headline happening current_events breaking trending hot press > news trending
study research publication journal scholar preprint literature > paper article
mail inbox gmail outlook newsletter drop_a_line write_to unread cc > email mail
room dm group_chat conversation discord teams team everyone > channel chat message
miss catch_up earlier discussed > history recent
thumbs_up emoji like react > reaction
meeting appointment agenda schedule standup call slot invite diary plans lunch on_my_plate my_day my_morning my_afternoon my_week packed > calendar event
available free busy open_slot vacancy > availability available free
todo to_do chore remind errand on_my_list my_list due deadline overdue on_my_plate forget_to have_to got_to must > task todo reminder
wake wake_up countdown reminder notification > alarm timer
hour clock o'clock what_day today now date timezone utc hour_is_it late early morning_in evening_in night_in weekday midnight noon how_long_until how_long_till > time date
spent hours timesheet > worklog time
rain snow sunny cloudy umbrella wind humid cold hot warm storm temperature forecast climate degrees jacket outside outdoors picnic beach sun frost coat > weather
phone_number address reach > contact
unsent prepare > draft
warning emergency alarm > alert notification
near nearby nearest closest around_here close_to local > place nearby location
where address city town street > location address place
lat lng latitude longitude gps > coordinates geocode
get_from get_to drive walk commute way_to navigate > directions route
how_far how_long miles km kilometers > distance
how_high altitude sea_level > elevation
eat dinner lunch breakfast brunch dine cuisine cafe sushi pizza hungry diner starving bite > restaurant food
cook bake dish meal ingredient > recipe food
coffee tea latte juice beer wine > drink beverage
calorie protein diet ate > nutrition food
stay room lodging accommodation motel inn night apartment airbnb > hotel house accommodation
fly plane airline airport airfare > flight
rail railway > train
coach > bus
cab uber lyft > taxi ride
vehicle suv sedan automobile > car
trip vacation holiday sightseeing tourist landmark museum park things_to_do > travel attraction
flat apartment house condo real_estate bedroom > home property
doctor dentist therapist psychologist psychiatrist stylist salon barber physician > provider appointment
cleaner housekeeper maid plumber electrician handyman contractor > service provider
something_to_do things_to_do fun interesting concert gig festival game match theater theatre play performance > event
film cinema flick watch director actor starring comedy thriller drama > movie
song tune album artist band playlist singer > music track song
loud quiet louder quieter mute > volume
silence hold > pause
novel author isbn > book
team league match football soccer basketball won > sport game score
item goods merchandise catalog in_stock store shop > product inventory
cost how_much worth cheap expensive fare fee > price cost
share ticker nasdaq market equity invest > stock quote
bitcoin btc eth ethereum coin > crypto cryptocurrency
dollar euro yen pound usd eur gbp exchange_rate > currency
money funds savings checking bank > balance account
bill receipt charge > invoice
money_back reimburse > refund
recurring monthly every_month plan membership > subscription
client buyer lead > customer
parcel package delivery > shipment order tracking
still_on still_open left_on > state status
light lamp tv thermostat fan door lock plug washing_machine air_conditioner > device appliance
warmer cooler colder heating thermostat freezing chilly boiling > temperature
dim brighten > brightness
meaning mean define > definition
dice coin_flip shuffle > random
stats figures usage kpi > metric statistics analytics
label category > tag label
secret password token > credential key secret
cve exploit insecure > vulnerability security
`;
