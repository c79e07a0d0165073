//! Which addresses a model may have us visit.
//!
//! The guard is the HTTP client's resolver, so the addresses that it checks are the very ones
//! connected to: a name cannot answer one way for the check and another for the connection.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tabane_domain::text::fold;
use tabane_domain::{Phrase, phrase};
use url::{Host, Url};

const fn v4(first: [u8; 4], bits: u32) -> Range {
    Range { first: IpAddr::V4(Ipv4Addr::from_octets(first)), bits }
}

const fn v6(a: u16, b: u16, bits: u32) -> Range {
    Range { first: IpAddr::V6(Ipv6Addr::new(a, b, 0, 0, 0, 0, 0, 0)), bits }
}

/// All public IPv6 addresses are in here.
const GLOBAL_UNICAST: Range = v6(0x2000, 0, 3);
/// An IPv4 address in the last 32 bits, as a network without IPv4 reaches it.
const NAT64: Range = v6(0x64, 0xff9b, 96);

const SPECIAL: [Range; 19] = [
    v4([0, 0, 0, 0], 8),        // this network
    v4([10, 0, 0, 0], 8),       // private
    v4([100, 64, 0, 0], 10),    // carriers' and VPNs' own
    v4([127, 0, 0, 0], 8),      // loopback
    v4([168, 63, 129, 16], 32), // Azure's host, seen from its machines
    v4([169, 254, 0, 0], 16),   // link-local, with the clouds' metadata services
    v4([172, 16, 0, 0], 12),    // private
    v4([192, 0, 0, 0], 24),     // protocol assignments
    v4([192, 0, 2, 0], 24),     // documentation
    v4([192, 88, 99, 0], 24),   // 6to4 relays
    v4([192, 168, 0, 0], 16),   // private
    v4([198, 18, 0, 0], 15),    // benchmarking
    v4([198, 51, 100, 0], 24),  // documentation
    v4([203, 0, 113, 0], 24),   // documentation
    v4([224, 0, 0, 0], 3),      // multicast, reserved and broadcast
    v6(0x2001, 0, 23),          // protocol assignments, with Teredo
    v6(0x2001, 0xdb8, 32),      // documentation
    v6(0x2002, 0, 16),          // 6to4
    v6(0x3fff, 0, 20),          // documentation
];

#[derive(Clone, Copy, Debug)]
struct Range {
    first: IpAddr,
    bits: u32,
}

impl Range {
    fn parse(text: &str) -> Option<Self> {
        let (address, bits) = text.split_once('/').map_or((text, None), |(a, b)| (a, Some(b)));
        let first: IpAddr = address.trim_matches(['[', ']']).parse().ok()?;
        let width = if first.is_ipv4() { 32 } else { 128 };
        let bits = bits.map_or(Some(width), |bits| bits.parse().ok())?;
        (bits <= width).then_some(Self { first, bits })
    }

    fn contains(self, address: IpAddr) -> bool {
        let shared_bits = match (self.first, address) {
            (IpAddr::V4(a), IpAddr::V4(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
            (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
            _ => return false,
        };
        shared_bits >= self.bits
    }
}

/// The address that a connection really reaches.
fn unwrapped(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(wrapper) if NAT64.contains(address) => {
            Ipv4Addr::from_bits(wrapper.to_bits() as u32).into()
        }
        _ => address.to_canonical(),
    }
}

fn is_public(address: IpAddr) -> bool {
    (address.is_ipv4() || GLOBAL_UNICAST.contains(address))
        && !SPECIAL.iter().any(|range| range.contains(address))
}

#[derive(Debug, thiserror::Error)]
pub enum Unresolved {
    #[error("the name has no address")]
    Unknown,
    #[error("the name has no public address")]
    Private,
}

#[derive(Clone, Debug)]
pub struct Guard {
    hosts: Arc<[String]>,
    ranges: Arc<[Range]>,
}

impl Guard {
    /// `allowed` holds the host names, addresses and CIDR ranges that need not be public.
    pub fn new(allowed: &[String]) -> Result<Self, Phrase> {
        let (mut hosts, mut ranges) = (Vec::new(), Vec::new());
        for entry in allowed {
            let folded = fold(entry);
            let text = folded.trim();
            match (Range::parse(text), Host::parse(text)) {
                (Some(range), _) => ranges.push(range),
                (None, Ok(Host::Domain(name))) if !name.contains(['*', ',']) => {
                    hosts.push(name.trim_end_matches('.').to_owned());
                }
                _ if text.is_empty() => {}
                _ => return Err(phrase!("fetch-bad-allowance", entry = entry)),
            }
        }
        Ok(Self { hosts: hosts.into(), ranges: ranges.into() })
    }

    /// Whether a URL may be visited. An address written in one is never resolved, so it has to be
    /// checked beforehand.
    pub fn admits_url(&self, url: &Url) -> bool {
        match url.host() {
            Some(Host::Domain(_)) => true,
            Some(Host::Ipv4(address)) => self.admits(address.into()),
            Some(Host::Ipv6(address)) => self.admits(address.into()),
            None => false,
        }
    }

    fn admits(&self, address: IpAddr) -> bool {
        let address = unwrapped(address);
        is_public(address) || self.ranges.iter().any(|range| range.contains(address))
    }

    fn admitted(&self, name: &str, found: Vec<SocketAddr>) -> Result<Vec<SocketAddr>, Unresolved> {
        let is_allowed = self.hosts.iter().any(|host| host == name.trim_end_matches('.'));
        let admitted: Vec<_> =
            found.into_iter().filter(|it| is_allowed || self.admits(it.ip())).collect();
        if admitted.is_empty() { Err(Unresolved::Private) } else { Ok(admitted) }
    }
}

impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = self.clone();
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await;
            let found = found.map_err(|_| Unresolved::Unknown)?.collect();
            Ok(Box::new(guard.admitted(name.as_str(), found)?.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guard(allowed: &[&str]) -> Result<Guard, Phrase> {
        Guard::new(&allowed.iter().map(ToString::to_string).collect::<Vec<_>>())
    }

    fn admits(guard: &Guard, host: &str) -> bool {
        guard.admits_url(&Url::parse(&format!("http://{host}/")).unwrap())
    }

    #[test]
    fn special_addresses_are_refused_however_they_are_written() {
        let guard = guard(&[]).unwrap();
        let hosts = "127.0.0.1 127.255.0.9 127.1 2130706433 0x7f.1 0177.0.0.1 １２７.０.０.１ 0 \
            10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.100.100.200 \
            192.0.0.192 198.19.0.1 224.0.0.1 255.255.255.255 user@127.0.0.1:80 8.8.8.8@10.0.0.1 \
            [::] [::1] [fe80::1] [fc00::1] [fd00:ec2::254] [ff02::1] [fec0::1] [::127.0.0.1] \
            [::ffff:127.0.0.1] [::ffff:a9fe:a9fe] [::ffff:0:10.0.0.1] [64:ff9b::10.0.0.1] \
            [64:ff9b:1::1] [2002:7f00:1::] [2001::1] [2001:db8::1]";
        for host in hosts.split_whitespace() {
            assert!(!admits(&guard, host), "{host}");
        }
    }

    #[test]
    fn public_addresses_are_admitted_right_up_to_the_special_ranges() {
        let guard = guard(&[]).unwrap();
        let hosts = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 \
            172.32.0.0 223.255.255.255 [2001:200::1] [2606:4700::1] [::ffff:1.2.3.4] \
            [64:ff9b::1.2.3.4]";
        for host in hosts.split_whitespace() {
            assert!(admits(&guard, host), "{host}");
        }
    }

    #[test]
    fn an_allowance_opens_what_it_names_and_no_more() {
        let guard = guard(&[" 192.168.1.0/24 ", "10.0.0.5", "fd00::/8", "Wiki.LAN.", ""]).unwrap();
        for host in ["192.168.1.200", "10.0.0.5", "[::ffff:10.0.0.5]", "[fd12::1]"] {
            assert!(admits(&guard, host), "{host}");
        }
        for host in ["192.168.2.1", "10.0.0.6", "[fc00::1]", "127.0.0.1"] {
            assert!(!admits(&guard, host), "{host}");
        }
        let private = vec!["10.9.9.9:0".parse().unwrap()];
        assert!(guard.admitted("wiki.lan", private.clone()).is_ok());
        assert!(guard.admitted("other.wiki.lan", private).is_err());
    }

    #[test]
    fn a_name_with_mixed_answers_keeps_only_its_public_ones() {
        let [private, public] = ["127.0.0.1:0", "1.2.3.4:0"].map(|it| it.parse().unwrap());
        let admitted = guard(&[]).unwrap().admitted("mixed.example", vec![private, public]);
        assert_eq!(admitted.unwrap(), [public]);
    }

    #[test]
    fn an_allowance_that_means_nothing_is_refused() {
        for entry in ["10.0.0.0/33", "http://wiki.lan", "wiki.lan:8080", "*.lan", "10.1", "a b"] {
            assert_eq!(guard(&[entry]).unwrap_err(), phrase!("fetch-bad-allowance", entry = entry));
        }
    }
}
