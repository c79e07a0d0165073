use super::*;
use crate::{Channel, ServerId};

const SOURCE: ChannelLineage = ChannelLineage { channel: ChannelId(10), thread: None };
const TARGET: ChannelLineage = ChannelLineage { channel: ChannelId(11), thread: None };
const EVERYONE: Holder = Holder::Role(RoleId(1));
const ALL: u64 = VIEW_CHANNEL | READ_MESSAGE_HISTORY | CONNECT;

fn server(roles: &[u64], source: Audience, target: Audience) -> Server {
    let role = |(&permissions, id)| Role { id: RoleId(id), permissions, ..Role::default() };
    let channel =
        |id, audience| (id, Channel { id, audience: Some(audience), ..Channel::default() });
    Server {
        id: ServerId(1),
        roles: roles.iter().zip(1..).map(role).collect(),
        channels: [channel(SOURCE.channel, source), channel(TARGET.channel, target)].into(),
        ..Server::default()
    }
}

fn only_for(roles: &[i64]) -> Audience {
    let allow = |&id| Overwrite { holder: Holder::Role(RoleId(id)), allow: VIEW_CHANNEL, deny: 0 };
    let shut = Overwrite { holder: EVERYONE, allow: 0, deny: VIEW_CHANNEL };
    Audience { overwrites: roles.iter().map(allow).chain([shut]).collect(), ..Audience::default() }
}

fn thread(id: i64, parent: ChannelLineage, private: bool) -> ChannelLineage {
    ChannelLineage {
        channel: ChannelId(id),
        thread: Some(Thread { parent: parent.channel, private }),
    }
}

#[test]
fn words_flow_only_towards_a_narrower_audience() {
    let server = server(&[ALL, 0, 0], only_for(&[2, 3]), only_for(&[2]));
    assert!(may_surface(&server, SOURCE, TARGET));
    assert!(!may_surface(&server, TARGET, SOURCE));
}

#[test]
fn a_private_thread_surfaces_only_in_itself() {
    let server = server(&[ALL], Audience::default(), Audience::default());
    let private = thread(20, SOURCE, true);
    assert!(may_surface(&server, private, private));
    assert!(!may_surface(&server, private, SOURCE));
    assert!(!may_surface(&server, private, thread(21, SOURCE, true)));
    assert!(may_surface(&server, SOURCE, private));
    assert!(may_surface(&server, thread(22, SOURCE, false), TARGET));
}

#[test]
fn an_age_restriction_holds_for_threads_too() {
    let adult = Audience { age_restricted: true, ..Audience::default() };
    let server = server(&[ALL], adult, Audience::default());
    assert!(!may_surface(&server, SOURCE, TARGET));
    assert!(!may_surface(&server, thread(20, SOURCE, false), TARGET));
    assert!(may_surface(&server, TARGET, thread(20, SOURCE, false)));
}

#[test]
fn an_unknown_channel_is_left_out() {
    let server = server(&[ALL], Audience::default(), Audience::default());
    let unknown = ChannelLineage { channel: ChannelId(99), thread: None };
    assert!(!may_surface(&server, unknown, TARGET));
    assert!(!may_surface(&server, SOURCE, unknown));
}

/// Discord's documented steps, for one member: 0 nothing, 1 new messages, 2 the past as well.
fn level(server: &Server, lineage: ChannelLineage, held: u32, member: i64) -> u8 {
    let audience = server.channels[&lineage.channel].audience.as_ref().unwrap();
    let holds = |id: RoleId| id.0 == 1 || held >> (id.0 - 2) & 1 == 1;
    let mut bits = server.roles.iter().filter(|r| holds(r.id)).fold(0, |b, r| b | r.permissions);
    if bits & ADMINISTRATOR != 0 {
        return 2;
    }
    let stages: [&dyn Fn(Holder) -> bool; 3] = [
        &|holder| holder == EVERYONE,
        &|holder| holder != EVERYONE && matches!(holder, Holder::Role(id) if holds(id)),
        &|holder| holder == Holder::Member(UserId(member)),
    ];
    for applies in stages {
        let overwrites = || audience.overwrites.iter().filter(|it| applies(it.holder));
        overwrites().for_each(|it| bits &= !it.deny);
        overwrites().for_each(|it| bits |= it.allow);
    }
    let past = bits & READ_MESSAGE_HISTORY != 0 && (!audience.voice || bits & CONNECT != 0);
    if bits & VIEW_CHANNEL == 0 { 0 } else { 1 + u8::from(past) }
}

#[test]
fn the_rule_agrees_with_trying_every_possible_member() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut bits = |one_in: u32| READING.into_iter().filter(|_| random.u32(..one_in) == 0).sum();
    let mut dice = fastrand::Rng::with_seed(7);
    let mut verdicts = [0; 2];
    for _ in 0..20_000 {
        let mut roles: Vec<u64> = (0..dice.usize(1..=6)).map(|_| bits(3)).collect();
        roles[0] |= if dice.bool() { ALL } else { 0 };
        roles.iter_mut().filter(|_| dice.u32(..20) == 0).for_each(|it| *it |= ADMINISTRATOR);
        let mut audience = || {
            let roles = (1..=roles.len() as i64).map(|id| Holder::Role(RoleId(id)));
            let holders = roles.chain([1, 2].map(|id| Holder::Member(UserId(id))));
            let voice = dice.u32(..5) == 0;
            let overwrites = holders.filter(|_| dice.u32(..3) == 0).map(|holder| Overwrite {
                holder,
                allow: bits(3),
                deny: bits(3),
            });
            Audience { overwrites: overwrites.collect(), voice, ..Audience::default() }
        };
        let server = server(&roles, audience(), audience());
        let nobody_reads_more = (0..1 << (roles.len() - 1)).all(|held| {
            (0..=2).all(|id| level(&server, SOURCE, held, id) >= level(&server, TARGET, held, id))
        });
        assert_eq!(may_surface(&server, SOURCE, TARGET), nobody_reads_more, "{server:#?}");
        verdicts[usize::from(nobody_reads_more)] += 1;
        let someone_lacks_past = (0..1 << (roles.len() - 1))
            .any(|held| (0..=2).any(|id| level(&server, SOURCE, held, id) == 1));
        assert_eq!(hides_past(&server, SOURCE), someone_lacks_past, "{server:#?}");
    }
    assert!(verdicts.iter().all(|&count| count > 4000), "lopsided cases: {verdicts:?}");
}

#[test]
fn another_bots_role_hides_the_past_from_nobody() {
    let mut server = server(&[0, ALL, VIEW_CHANNEL], Audience::default(), Audience::default());
    assert!(hides_past(&server, SOURCE));
    server.roles[2].is_for_bot = true;
    assert!(!hides_past(&server, SOURCE));
}
