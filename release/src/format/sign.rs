//! Minisign keys and signatures. Signatures are prehashed, as the stock verifier wants them.

use std::io::{Cursor, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use minisign::{KeyPair, PublicKey, SecretKey, SignatureBox};

use super::{Files, get, plain_text, read_file};

pub const PASSWORD_VARIABLE: &str = "FERRIC_KEY_PASSWORD";

pub fn signature_name(name: &str) -> String {
    format!("{name}.minisig")
}

/// The line of a key file that holds the key.
fn key_line(text: &str) -> &str {
    let mut lines = text.lines().map(str::trim);
    lines.find(|line| !line.is_empty() && !line.starts_with("untrusted comment")).unwrap_or("")
}

pub struct Signer {
    secret: SecretKey,
    pub public: Verifier,
}

impl Signer {
    pub fn load(path: &Path) -> Result<Self> {
        let text = plain_text(&read_file(path)?);
        let line = key_line(&text);
        // Read as bytes, since `minisign -G -W` leaves out a checksum that the library insists on.
        let secret = BASE64_STANDARD.decode(line).ok();
        let mut secret =
            secret.and_then(|bytes| SecretKey::from_bytes(&bytes).ok()).with_context(|| {
                format!("{} is not a minisign secret key; `minisign -G` makes one", path.display())
            })?;
        if secret.is_encrypted() {
            let password = std::env::var(PASSWORD_VARIABLE).ok();
            ensure!(
                password.is_some() || std::io::stdin().is_terminal(),
                "{} has a password; set {PASSWORD_VARIABLE}, or run this in a terminal",
                path.display()
            );
            secret = SecretKey::from_box(format!("\n{line}").into(), password)
                .map_err(|error| anyhow!("cannot open {}: {error}", path.display()))?;
        }
        let public = Verifier(PublicKey::from_secret_key(&secret)?);
        let signer = Self { secret, public };
        signer.signature(b"", "").with_context(|| format!("{} is damaged", path.display()))?;
        Ok(signer)
    }

    /// Makes a new key in `path`, for this user's eyes alone. It has a password if one is set, or
    /// if there is a terminal to ask in.
    pub fn generate(path: &Path) -> Result<Self> {
        let password = std::env::var(PASSWORD_VARIABLE).ok().filter(|word| !word.is_empty());
        let is_locked = password.is_some() || std::io::stdin().is_terminal();
        let folder = std::path::absolute(path)?.parent().context("that is no file")?.to_owned();
        std::fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        let pair = if is_locked {
            KeyPair::generate_encrypted_keypair(password)?
        } else {
            eprintln!("warning: the new key has no password, since {PASSWORD_VARIABLE} is not set");
            KeyPair::generate_unencrypted_keypair()?
        };
        file.write_all(&pair.sk.to_box(None)?.to_bytes())?;
        file.persist_noclobber(path).with_context(|| format!("cannot write {}", path.display()))?;
        Self::load(path)
    }

    fn signature(&self, bytes: &[u8], comment: &str) -> Result<SignatureBox> {
        Ok(minisign::sign(Some(&self.public.0), &self.secret, bytes, Some(comment), None)?)
    }

    /// Adds the signature of `name`. Its trusted comment names the version, and holds no time.
    pub fn sign(&self, files: &mut Files, name: &str, version: &str) -> Result<()> {
        let signature = self.signature(get(files, name)?, &format!("ferric {version} {name}"))?;
        files.insert(signature_name(name), signature.to_bytes());
        Ok(())
    }
}

#[derive(Clone)]
pub struct Verifier(PublicKey);

impl Verifier {
    /// From a key file's text, or the key alone.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let key = PublicKey::from_base64(key_line(&plain_text(bytes)));
        Ok(Self(key.map_err(|_| anyhow!("it is not a minisign public key"))?))
    }

    /// From a key, or the name of a file that holds one.
    pub fn from_argument(argument: &str) -> Result<Self> {
        Self::parse(argument.as_bytes()).or_else(|_| {
            Self::parse(&read_file(Path::new(argument))?).with_context(|| argument.to_owned())
        })
    }

    /// As `minisign -P` takes it.
    pub fn text(&self) -> String {
        self.0.to_base64()
    }

    /// The key itself. The id beside it is only a label, which anyone can copy or change.
    pub fn identity(&self) -> Vec<u8> {
        self.0.to_bytes().split_off(10)
    }

    pub fn id(&self) -> String {
        self.0.keynum().iter().rev().map(|byte| format!("{byte:02X}")).collect()
    }

    pub fn file(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_box()?.to_bytes())
    }

    pub fn check(&self, files: &Files, name: &str) -> Result<()> {
        let (signed, signature_name) = (get(files, name)?, signature_name(name));
        let signature = SignatureBox::from_string(&plain_text(get(files, &signature_name)?))
            .map_err(|error| anyhow!("{signature_name} is cut short or damaged: {error}"))?;
        minisign::verify(&self.0, &signature, Cursor::new(signed), true, false, false).map_err(
            |error| {
                anyhow!("{signature_name} is not key {}'s signature of {name}: {error}", self.id())
            },
        )
    }
}
