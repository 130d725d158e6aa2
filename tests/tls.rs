//! `wss://`, through a TLS proxy with a certificate made for the test.

use std::sync::Arc;

use rustls::ServerConfig;
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

use crate::common::{Server, cosweep, fixture, folder, run};

async fn proxy(listener: TcpListener, tls: TlsAcceptor, server: String) {
    while let Ok((stream, _)) = listener.accept().await {
        if let Ok(mut near) = tls.accept(stream).await {
            let mut far = TcpStream::connect(&server).await.unwrap();
            tokio::spawn(async move { tokio::io::copy_bidirectional(&mut near, &mut far).await });
        }
    }
}

#[test]
fn wss_works_with_a_trusted_certificate_and_no_other() {
    let [own, other] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap());
    let key = PrivatePkcs8KeyDer::from(own.signing_key.serialize_der()).into();
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = config.with_single_cert(vec![own.cert.der().clone()], key).unwrap();

    let (server, runtime) = (Server::start(), tokio::runtime::Runtime::new().unwrap());
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("wss://{}", listener.local_addr().unwrap());
    runtime.spawn(proxy(listener, Arc::new(config).into(), server.address.clone()));

    let roots = folder(&[("own.pem", &own.cert.pem()), ("other.pem", &other.cert.pem())]);
    let replay_trusting = |root: &str| {
        let mut replay = cosweep(&["replay", "--server", &url]);
        run(replay.env("SSL_CERT_FILE", roots.path().join(root)), fixture("sample.in"))
    };
    assert_eq!(replay_trusting("own.pem").stdout, fixture("sample.ans"));
    let recording = server.host(&["*."]).reveal(1, 2)["result"]["recording"].clone();
    let link = format!("{}/g/{}", url.replace("wss", "https"), recording.as_str().unwrap());
    let mut playback = cosweep(&["playback", &link, "--judge"]);
    assert_eq!(
        run(playback.env("SSL_CERT_FILE", roots.path().join("own.pem")), "").stdout,
        "1\n1 2\n*.\n"
    );
    assert_eq!(run(playback.env("SSL_CERT_FILE", roots.path().join("other.pem")), "").status, 3);
    let refused = replay_trusting("other.pem");
    assert_eq!((refused.status, refused.stderr.lines().count()), (3, 1));
    assert!(refused.stderr.contains("certificate"), "{}", refused.stderr);
}
