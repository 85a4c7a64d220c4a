/**
 * Everyday words for what software does. In `a b > c d`, any word may stand for those after the arrow, which are the
 * words that tools use. Those stand for each other too. `_` joins a phrase. Inflections need no entry.
 */
export const ACTIONS = `
show see view display look_at tell_me give_me what which check bring_up pull_up grab obtain reveal print_out access > get list read retrieve fetch
who when where how_many how_much is_there are_there any do_i_have did has_anyone > get list search query
all every everything enumerate overview inventory dump browse what_is_in what's_in contents inside catalogue > list
looking_for look_for look_up locate seek hunt track_down dig_up discover where anywhere grep mention spot scan sift comb look_through can't_find misplaced lost whereabouts i_had somewhere lying_around is_there_a > search find query lookup
recommend suggest suggestion in_the_mood options explore ideas > search find recommend discover
open say says said written summarize summarise summary skim peek cat print go_through tldr quote load explain translate proofread contain first_lines last_lines top_of bottom_of gist recap > read content
about detail tell_me_about more_on inspect examine diagnose stuck wrong what_kind what_type particulars properties specs rundown > info information details describe metadata
make new set_up start_a start_an begin_a open_a open_an spin_up build raise file_a file_an log_a establish register initialize scaffold fresh blank empty another start_new introduce define form > create add
create_a_file create_file new_file make_a_file with_the_text with_the_content > write
what_files which_files > list search
produce compose draw paint render design illustrate sketch visualize visualise > generate create
put tack attach include stick extend at_the_end to_the_end also prepend plus enter feed throw_in slip log > add append insert
jot put put_down note_down record keep dump persist on_disk output export overwrite stash scribble type_up put_in write_down write_up hold_on_to capture commit_to preserve from_scratch > write save store
change alter amend fix correct revise tweak adjust rewrite swap bump mark assign reword typo make_it refresh increase decrease lower substitute instead rephrase rework redo customize customise turn should_be should_say comment_out reassign configure mistake > update edit modify patch replace set
get_rid erase wipe drop discard trash bin purge destroy throw_away throw_out tear_down take_off take_down clear clean_up tidy scrap nuke forget no_longer any_more anymore unlink prune eliminate ditch strip scrub axe zap toss chuck expunge take_out cut_out drop do_away get_shot gone obsolete outdated untrue not_true isn't_true retract sever break don't_need finished_with done_with can_go has_left broke_up split_up > delete remove uninstall
call_off abort revoke withdraw back_out unsubscribe not_happening isn't_happening can't_make > cancel delete
relocate shift put_into into be_called call_it name_it retitle another_name new_name archive organize organise transfer relabel change_the_name give_the_name be_named shove stick_in put file_away over_to belongs_in doesn't_belong belong should_live should_go > move rename
backup back_up replicate own_copy mirror > copy duplicate clone fork
launch begin kick_off fire_up boot spin_up trigger invoke perform > start run execute
halt quit end kill terminate shut shut_down shutdown exit enough finish done > stop close kill
bounce reboot relaunch cycle > restart
refresh > reload
undo roll_back go_back put_back previous_version earlier_version version_before take_it_back take_back regress > revert rollback undo restore reset
switch_on turn_on activate power_on > enable turn_on toggle
switch_off turn_off deactivate kill shut power_off mute > disable turn_off toggle
choose pick jump switch go_with opt hop focus > select switch
hold_on until till pause sleep delay appear disappear > wait
tell notify let_know ping message dm text inform announce drop_a_line write_to reach_out contact forward share heads_up fill_in_on hear_from > send post message
answer respond get_back remark feedback chime_in opinion say said > comment reply
lgtm sign_off signed_off accept reject looks_good request_changes critique > review approve
land squash rebase combine integrate join concatenate > merge
differ versus vs against changed touch what_changed edits delta modification diverge > diff compare difference changed
attach submit put_up publish > upload push
grab pull save_locally scrape get_the_page > download fetch
set_up provision roll_out ship release go_live > install deploy apply
newer newest_version up_to_date bump outdated behind > upgrade update
more_instances fewer_instances more_copies capacity traffic replica > scale
turn_into transform reformat export in_to equivalent express what_is_that what_would > convert
shrink squeeze pack smaller less_space less_room tar bundle > compress zip gzip archive
unpack unzip decompress pull_out scrape crawl parse > extract scrape
how_do_you_say spanish french german chinese japanese korean italian portuguese russian english > translate language
confirm make_sure ensure correct valid lint > verify validate check
assess study investigate insight break_down evaluate > analyze analyse analysis
compute work_out figure_out how_much solve math arithmetic > calculate
plus add add_up total together altogether tally combined > sum add
minus take_away less > subtract difference
times product > multiply
how_many number_of tally > count
repeat say_back parrot back_to_me after_me mirror > echo
reason ponder step_by_step think_through work_through brainstorm puzzle plan carefully weigh deliberate break_down think mull reflect consider decide pros_and_cons trade_off in_stages logic strategy approach figure_out > think thought reasoning
remember memorize memorise keep_in_mind bear_in_mind don't_forget note_that for_later for_future recall forget know told tell_you did_i_tell fact learn stored note_down keep_track make_a_note i_like i_love i_hate i_prefer my_name i_live i_work my_favourite my_favorite about_me on_file retain next_time from_now_on picked_up mentioned brain > memory knowledge remember
remember memorize memorise keep_in_mind bear_in_mind don't_forget note_that for_later keep_track make_a_note next_time from_now_on > create add store save
recall do_you_know you_know do_you_remember did_i_tell told_you remind_me_what > search read retrieve open
link connect associate relate tie unlink works_for works_at works_with reports_to married belongs_to friend colleague boss manager sibling connection knows owns manages partner wife husband brother sister mother father parent employer employee member_of part_of between > relation relationship link
book reserve arrange secure get_a_table appointment > book reserve reservation schedule
buy order get_tickets checkout shop > buy purchase order
lease hire > rent rental
pay send_money wire remit owe charge > payment transfer pay
reschedule postpone push_back move_to bring_forward > update reschedule
finish done tick_off cross_off check_off > complete close resolve
put_on listen watch hear stream resume > play
next move_on > skip next
go_to visit open pull_up head_to head_over browse take_me load surf bring_up > navigate
return previous before earlier > back previous
hit tap press push tick untick submit button follow toggle expand check uncheck > click press
enter input put_in key_in write_in complete populate sign_up signup log_in sign_in username password form > type fill
mouse mouse_over point_at cursor tooltip > hover
pull_over slide reorder > drag
capture snap grab picture photo pic image looks_like look_like screengrab screen_grab > screenshot
film filming video tape > record recording screencast
pretend simulate mimic act_as as_if throttle offline phone mobile dark_mode night_mode tablet ipad iphone android responsive > emulate
wider narrower taller shorter bigger smaller viewport dimension width height maximize > resize
log_in sign_in signin logged_in signed_in credential password > login authenticate auth
log_out sign_out > logout
keep_an_eye track follow notify > monitor watch subscribe
order_by rank arrange > sort
only narrow matching criteria > filter query
tunnel expose reach proxy > forward port
maintenance out_of_service evict evacuate > drain cordon
alive reachable responsive still_up up_and_running heartbeat > ping health
permit may can_you_see reach sandbox permission rights boundary restricted scope off_limits confined > allowed access permission
predict outlook expect projection > forecast predict
`;
