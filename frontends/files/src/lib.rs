//! Replacing a file in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Writes `bytes` to `path` so that a reader, or a crash, sees either the old file or the new one.
///
/// Missing folders are made. A file that is replaced keeps its permissions, and a symbolic link is
/// followed. A device or a pipe, such as `/dev/stdout`, is written in place.
///
/// # Errors
///
/// The error names `path`. The old file is then untouched and no temporary file is left.
pub fn write_atomically(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let path = path.as_ref();
    replace(path, bytes.as_ref()).map_err(|cause| {
        io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Made by `File`, a new file gets the usual permissions, and not a temporary file's.
    let mut new = tempfile::Builder::new()
        .prefix(".ferric-")
        .suffix(".tmp")
        .make_in(folder, |name| File::create_new(name))?;
    new.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_all()?;
    Ok(new.into_temp_path().persist(&path)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn makes_folders_replaces_and_leaves_nothing_else() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("a/b/file");
        write_atomically(&path, "old").unwrap();
        write_atomically(&path, "new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }

    #[test]
    fn a_new_file_has_the_usual_permissions() {
        let root = tempfile::tempdir().unwrap();
        let [ours, usual] = ["ours", "usual"].map(|name| root.path().join(name));
        write_atomically(&ours, "").unwrap();
        fs::write(&usual, "").unwrap();
        assert_eq!(ours.metadata().unwrap().permissions(), usual.metadata().unwrap().permissions());
    }

    #[test]
    fn a_failure_names_the_file() {
        let root = tempfile::tempdir().unwrap();
        let file = root.path().join("file");
        write_atomically(&file, "kept").unwrap();
        let error = write_atomically(file.join("child"), "new").unwrap_err();
        assert!(error.to_string().contains("child"), "{error}");
        assert_eq!(fs::read(&file).unwrap(), b"kept");
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let root = tempfile::tempdir().unwrap();
        let (file, link) = (root.path().join("file"), root.path().join("link"));
        write_atomically(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o700)).unwrap();
        symlink(&file, &link).unwrap();
        write_atomically(&link, "new").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o700);
    }
}
