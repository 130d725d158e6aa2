use cosweep_protocol::{Invitation, Reach, RoomCode, ServerUrl};

#[test]
fn every_way_to_write_a_server_leads_to_its_socket() {
    for (text, socket) in [
        ("localhost", "ws://localhost:7878/v1/ws"),
        ("example.com:80", "ws://example.com/v1/ws"),
        ("[::1]:9", "ws://[::1]:9/v1/ws"),
        ("http://0.0.0.0:7878/", "ws://127.0.0.1:7878/v1/ws"),
        ("ws://example.com/v1/ws", "ws://example.com/v1/ws"),
        ("HTTPS://Example.com", "wss://example.com/v1/ws"),
        ("wss://example.com:8443/mines/?a=b", "wss://example.com:8443/mines/v1/ws"),
    ] {
        assert_eq!(text.parse::<ServerUrl>().unwrap().socket_url(), socket);
    }
}

#[test]
fn other_text_is_no_server() {
    for text in ["", "ftp://example.com", "host:port", "http://a:b@example.com", "example.com/$(x)"]
    {
        assert!(text.parse::<ServerUrl>().is_err(), "{text}");
    }
}

#[test]
fn an_address_says_who_can_reach_it() {
    for (reach, hosts) in [
        (Reach::Machine, &["127.0.0.2", "localhost", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"][..]),
        (Reach::Network, &["192.168.1.5", "100.100.1.1", "[fd00::1]", "attic", "attic.local"]),
        (Reach::Internet, &["203.0.113.7", "[2001:db8::1]", "example.com"]),
    ] {
        for host in hosts {
            assert_eq!(host.parse::<ServerUrl>().unwrap().reach(), reach, "{host}");
        }
    }
}

#[test]
fn codes_and_links_are_read_as_people_pass_them_on() {
    for text in ["K7QF2M9X", "k7qf-2m9x", " K7QF 2M9X\n"] {
        assert_eq!(text.parse::<RoomCode>().unwrap().to_string(), "K7QF2M9X");
    }
    for text in ["", "K7QF2M9", "K7QF2M9XX", "K7QF2M9O", "K7QF2Mé"] {
        assert!(text.parse::<RoomCode>().is_err(), "{text}");
    }
    let link: Invitation = "https://example.com/mines/r/k7qf2m9x/?from=chat".parse().unwrap();
    assert_eq!(link.to_string(), "https://example.com/mines/r/K7QF2M9X");
}
