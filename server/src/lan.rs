//! The address at which other machines find this one.

use std::net::{IpAddr, SocketAddr};

use if_addrs::Interface;

/// Bridges to containers and virtual machines, which nobody else's machine is on.
const HOST_ONLY_PREFIXES: [&str; 10] =
    ["docker", "br-", "bridge", "veth", "vEthernet", "virbr", "vmnet", "vboxnet", "lxc", "podman"];

/// Where the local network reaches a server that listens on every interface at `listening`.
pub(crate) fn address(listening: SocketAddr) -> Option<SocketAddr> {
    if !listening.ip().is_unspecified() {
        return None;
    }
    let is_usable = |interface: &Interface| {
        interface.is_oper_up()
            && !interface.is_loopback()
            && !interface.is_link_local()
            && (interface.ip().is_ipv4() || listening.is_ipv6())
            && !HOST_ONLY_PREFIXES.iter().any(|prefix| interface.name.starts_with(prefix))
    };
    // A friend on the same Wi-Fi is likelier than one on the same VPN.
    let rank = |interface: &Interface| {
        let is_home_range = matches!(interface.ip(), IpAddr::V4(ip) if ip.is_private());
        (interface.is_p2p(), interface.ip().is_ipv6(), !is_home_range)
    };
    let best = if_addrs::get_if_addrs().ok()?.into_iter().filter(is_usable).min_by_key(rank)?;
    Some(SocketAddr::new(best.ip(), listening.port()))
}
