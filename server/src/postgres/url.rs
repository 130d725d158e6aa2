//! A `postgres://` URL. Nothing here ever shows its password, not even in an error.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode, TargetSessionAttrs};

use super::DatabaseError;
use super::tls::Checks;

/// The URL may name several hosts, and the next is tried after this long.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// Firewalls forget a connection that is idle for some minutes.
const KEEPALIVE: Duration = Duration::from_secs(30);

/// Where a PostgreSQL database is, and how to log in. It is displayed without the password.
#[derive(Clone)]
pub struct DatabaseUrl {
    /// One for each host.
    pub(super) configs: Vec<Config>,
    pub(super) checks: Checks,
    /// A file of certificates to trust, in place of the system's.
    pub(super) root_certificates: Option<PathBuf>,
}

impl DatabaseUrl {
    /// Sets the password, unless the URL has one.
    pub fn set_default_password(&mut self, password: &str) {
        for config in self.configs.iter_mut().filter(|config| config.get_password().is_none()) {
            config.password(password);
        }
    }

    /// The end of `text`, from where it has the start of such a URL.
    pub fn find_in(text: &str) -> Option<&str> {
        Some(&text[text.find("postgres://").or_else(|| text.find("postgresql://"))?..])
    }
}

impl FromStr for DatabaseUrl {
    type Err = DatabaseError;

    fn from_str(text: &str) -> Result<Self, DatabaseError> {
        let invalid = |advice: &str| DatabaseError::Url(advice.to_owned());
        let text = text.trim();
        if Self::find_in(text) != Some(text) {
            return Err(invalid("write it as postgres://USER:PASSWORD@HOST/DATABASE"));
        }
        let (login, rest) = text.split_at(text.find('@').map_or(0, |at| at + 1));
        // What follows a stray @ would be taken for the host, and be shown.
        let is_in_query = login.split_once('?').is_some_and(|(_, query)| query.contains('='));
        if rest.contains('@') || is_in_query {
            return Err(invalid("in a name or a password, write @ as %40 and ? as %3F"));
        }
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        if place.contains(['&', '=']) {
            return Err(invalid("its parameters must follow a ?"));
        }

        // The client knows neither `sslrootcert` nor the modes that check a certificate.
        let (mut mode, mut root_certificates, mut others) = ("prefer".into(), None, Vec::new());
        for parameter in query.split('&').filter(|it| !it.is_empty()) {
            match form_urlencoded::parse(parameter.as_bytes()).next() {
                Some((name, value)) if name == "sslmode" => mode = value,
                Some((name, value)) if name == "sslrootcert" => root_certificates = Some(value),
                _ => others.push(parameter),
            }
        }
        let (mode, checks) = match (&*mode, root_certificates.as_deref()) {
            ("disable", _) => (SslMode::Disable, Checks::None),
            ("allow" | "prefer", None) => (SslMode::Prefer, Checks::None),
            ("require", None) => (SslMode::Require, Checks::None),
            ("allow" | "prefer" | "require" | "verify-ca", Some(file)) if file != "system" => {
                (SslMode::Require, Checks::Issuer)
            }
            // Anyone can get a certificate from one of the system's authorities, so the name must match.
            ("allow" | "prefer" | "require" | "verify-ca" | "verify-full", _) => {
                (SslMode::Require, Checks::IssuerAndName)
            }
            _ => {
                return Err(invalid(
                    "sslmode is disable, prefer, require, verify-ca or verify-full",
                ));
            }
        };

        let (hosts, database) = place.split_once('/').unwrap_or((place, ""));
        let config = |host| {
            let mut config: Config = format!("{login}{host}/{database}?{}", others.join("&"))
                .parse()
                .map_err(|error| DatabaseError::Url(DatabaseError::from(error).to_string()))?;
            if config.get_hosts().is_empty() {
                return Err(invalid("it names no host"));
            }
            config.ssl_mode(mode).target_session_attrs(TargetSessionAttrs::ReadWrite);
            config.keepalives_idle(config.get_keepalives_idle().min(KEEPALIVE));
            config.connect_timeout(*config.get_connect_timeout().unwrap_or(&CONNECT_TIMEOUT));
            config.application_name(config.get_application_name().unwrap_or("cosweep").to_owned());
            Ok(config)
        };
        let configs = hosts.split(',').map(config).collect::<Result<_, _>>()?;
        let root_certificates =
            root_certificates.filter(|it| it != "system").map(|it| it.into_owned().into());
        Ok(Self { configs, checks, root_certificates })
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |config: &Config| match &config.get_hosts()[0] {
            Host::Tcp(name) => format!("{name}:{}", config.get_ports().first().unwrap_or(&5432)),
            #[cfg(unix)]
            Host::Unix(folder) => folder.display().to_string(),
        };
        let places: Vec<_> = self.configs.iter().map(place).collect();
        write!(f, "postgres://{}/{}", places.join(","), self.configs[0].get_dbname().unwrap_or(""))
    }
}

impl fmt::Debug for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_read_as_typed_and_never_shown() {
        for (url, password) in [
            ("postgres://ada:s3cret@db/games", "s3cret"),
            (" postgresql://ada:s3/c?r#et@db:5432/games?sslmode=require\n", "s3/c?r#et"),
            ("postgres://ada:s3%40cret@db/games", "s3@cret"),
            ("postgres://db/games?user=ada&password=s3cret", "s3cret"),
        ] {
            let url: DatabaseUrl = url.parse().unwrap();
            assert_eq!(url.configs[0].get_password(), Some(password.as_bytes()));
            assert_eq!(format!("{url:?}"), "postgres://db:5432/games");
        }
        for url in [
            "postgres://ada:s3@cret@db/games",
            "postgres://db/games?password=s3@cret",
            "postgres://db:5432/games?user=ada@corp&password=s3cret",
            "postgres://ada@db/games&password=s3cret",
            "postgres://ada:s3cret/games",
            "postgres://ada:s3cret@db/games?sslmode=yes",
            "mysql://ada:s3cret@db/games",
        ] {
            let error = url.parse::<DatabaseUrl>().unwrap_err().to_string();
            assert!(!error.contains("cret") && !error.contains("s3"), "{error}");
        }
    }
}
