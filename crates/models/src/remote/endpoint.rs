//! Where a provider is, and the key that goes there and nowhere else.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use secrecy::SecretString;
use url::{Host, Url};

#[derive(Debug, Clone)]
pub struct Endpoint {
    pub base: BaseUrl,
    /// Local servers often need none.
    pub key: Option<SecretString>,
    /// For one attempt, from connecting to the last byte of the reply.
    pub timeout: Duration,
}

/// An http or https address that holds no credential, so that it can be shown and stored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BaseUrl(Url);

/// Never quotes the address: what was pasted in its place may be a key.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadUrl {
    #[error("must be an address that starts with http:// or https://")]
    NotHttp,
    #[error("must not hold a user name, password, query or fragment; give the key separately")]
    HasExtras,
}

impl FromStr for BaseUrl {
    type Err = BadUrl;

    fn from_str(text: &str) -> Result<Self, BadUrl> {
        let mut url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.as_mut().ok_or(BadUrl::NotHttp)?;
        if url.authority().contains('@') || url.query().is_some() || url.fragment().is_some() {
            return Err(BadUrl::HasExtras);
        }
        let path = url.path().trim_end_matches('/').to_owned();
        url.set_path(&path);
        Ok(Self(url.clone()))
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

impl BaseUrl {
    /// Whether what is sent there stays on this machine.
    pub fn is_local(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
            Some(Host::Ipv6(ip)) => ip.is_loopback() || ip.is_unspecified(),
            host => host == Some(Host::Domain("localhost")),
        }
    }

    /// Scheme, host and port.
    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    pub(crate) fn is_root(&self) -> bool {
        self.0.path() == "/"
    }

    /// The address of `route`, such as `/v1/messages`. People often paste the base with some or all of the route on it.
    pub(crate) fn with_route(&self, route: &str) -> String {
        let cuts = route.match_indices('/').map(|(at, _)| at).chain([route.len()]);
        let given = cuts.rev().find(|&cut| self.0.path().ends_with(&route[..cut])).unwrap_or(0);
        format!("{self}{}", &route[given..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn base(text: &str) -> BaseUrl {
        text.parse().unwrap()
    }

    #[test]
    fn a_route_is_added_once_however_much_of_it_was_pasted() {
        for given in ["", "/", "/v1", "/v1/", "/v1/messages"] {
            let url = base(&format!("https://a.example/api{given}")).with_route("/v1/messages");
            assert_eq!(url, "https://a.example/api/v1/messages");
        }
        assert_eq!(base("http://v1").with_route("/v1/messages"), "http://v1/v1/messages");
    }

    #[test]
    fn only_loopback_is_local() {
        for local in ["localhost:8080", "LOCALHOST", "127.0.0.1", "127.8.0.1:1", "[::1]:80", "0.0.0.0:8080"] {
            assert!(base(&format!("http://{local}")).is_local(), "{local}");
        }
        for other in ["localhost.example", "127.0.0.1.example", "192.0.2.1", "a.example/localhost"] {
            assert!(!base(&format!("http://{other}")).is_local(), "{other}");
        }
    }

    #[test]
    fn an_address_that_could_carry_a_secret_is_refused() {
        for text in ["https://me:pw@a.example", "http://localhost@a.example", "https://a.example?key=1"] {
            assert_eq!(text.parse::<BaseUrl>(), Err(BadUrl::HasExtras));
        }
        for text in ["localhost:8080", "file:///tmp", ""] {
            assert_eq!(text.parse::<BaseUrl>(), Err(BadUrl::NotHttp));
        }
    }
}
