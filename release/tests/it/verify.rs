//! `verify`, on a release that was damaged in one way at a time.

use std::fs;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;

use sha2::{Digest, Sha256};

use crate::fixture::{Project, Run, assert_says};

#[test]
fn each_kind_of_damage_is_named() {
    let project = Project::released();
    project.make_key("stranger");
    let cases: &[(&str, &[&str])] = &[
        ("truncate -s 100 games.zip", &["games.zip is truncated", "100 of"]),
        (
            "printf X | dd of=ferric-c64.d64 seek=9 bs=1 conv=notrunc",
            &["ferric-c64.d64 has changed"],
        ),
        ("rm strength.md", &["strength.md is missing"]),
        ("rm notes.md", &["notes.md is missing"]),
        ("rm SHA256SUMS", &["SHA256SUMS is missing"]),
        ("rm SHA256SUMS.minisig", &["not signed"]),
        ("touch virus.prg", &["\"virus.prg\" is extra"]),
        ("touch attestation-1.json.minisig", &["is extra"]),
        ("ln -s .. up", &["\"up\" is extra"]),
        ("truncate -s 600M games.zip", &["games.zip", "oversized"]),
        ("truncate -s 150 SHA256SUMS.minisig", &["SHA256SUMS.minisig is cut short"]),
        ("sed -i 1d SHA256SUMS", &["not key", "signature of SHA256SUMS"]),
        ("sed -i 's|  games|  ../games|' SHA256SUMS", &["SHA256SUMS:9", "leaves"]),
        ("echo >>notes.md", &["notes.md has changed"]),
        ("echo >>provenance.json", &["signature of provenance.json"]),
        ("cp ../../stranger.pub minisign.pub", &["not key"]),
    ];
    for (damage, words) in cases {
        let script = format!("rm -rf copy && cp -r dist copy && cd copy && {damage}");
        project.command("sh", &["-c", &script]).passes();
        project.tool(&["verify", "copy"]).fails(words);
    }
    project.tool(&["verify", "dist", "--public-key", "../stranger.pub"]).fails(&["not key"]);
    let report = project.tool(&["verify", "dist", "--public-key", "../maintainer.pub"]).json();
    assert_eq!(report["key_trusted"], true);
}

#[test]
fn one_download_is_checked_by_its_content() {
    let project = Project::released();
    let copy =
        |names: &str| project.command("sh", &["-c", &format!("cd dist && cp {names}")]).passes();
    project.write("Downloads/holiday.jpg", "not ours");
    copy("ferric-c64.d64 ../Downloads");
    let verify = |name: &str| project.tool(&["verify", &format!("Downloads/{name}")]);
    verify("ferric-c64.d64").fails(&["no SHA256SUMS beside"]);
    copy("SHA256SUMS ../Downloads");
    assert_says(&verify("ferric-c64.d64").passes(), &["ferric-c64.d64 matches", "No signature"]);
    verify("holiday.jpg").fails(&["is none of the"]);

    let said = verify("").fails(&[]);
    let [first, second] = said.lines().collect::<Vec<_>>()[..] else { panic!("{said}") };
    assert_eq!(first, "ferric-c64.d64 matches SHA256SUMS.");
    assert_says(second, &["are missing", "name the file"]);

    copy("ferric-c64.d64 '../Downloads/chess (1).d64'");
    verify("chess (1).d64").args(["--public-key", "../maintainer.pub"]).fails(&["not signed"]);
    copy("SHA256SUMS.minisig ../Downloads");
    let said = verify("chess (1).d64").args(["--public-key", "../maintainer.pub"]).passes();
    assert_says(&said, &["it is ferric-c64.d64", "the key you named"]);
    project.make_key("stranger");
    verify("chess (1).d64").args(["--public-key", "../stranger.pub"]).fails(&["not key"]);
    project.write("Downloads/ferric-c64.d64", "saved on");
    verify("ferric-c64.d64").fails(&["ferric-c64.d64 has changed"]);
}

#[test]
fn what_a_desktop_leaves_is_passed_over_and_named() {
    let project = Project::released();
    let litter = "cd dist && touch .DS_Store Thumbs.db && unzip -q ferric-x86_64-unknown-linux-gnu.zip \
                  && unzip -q ferric-site.zip -d site";
    project.command("sh", &["-c", litter]).passes();
    let report = project.tool(&["verify", "dist"]).json();
    assert_says(
        &report["passed_over"].to_string(),
        &[".DS_Store", "Thumbs.db", "ferric-release", "site/"],
    );
    assert_says(&project.tool(&["verify", "dist"]).passes(), &["Passed over: LICENSE-APACHE"]);
    project.write("dist/ferric", "not the one in the zip");
    project.tool(&["verify", "dist"]).fails(&["\"ferric\" is extra"]);

    project.tool(&["verify", "dist/site"]).passes();
    project.write("dist/site/play.html", "another game");
    project.tool(&["verify", "dist/site"]).fails(&["play.html has changed"]);
}

/// Replaces a file of an unsigned build, and mends every list that names it.
pub fn replace(project: &Project, name: &str, bytes: &[u8]) {
    let hash = |bytes: &[u8]| format!("{:x}", Sha256::digest(bytes));
    let old = project.dist().remove(name).unwrap();
    project.write(&format!("dist/{name}"), bytes);
    for list in ["dist/SHA256SUMS", "dist/provenance.json"] {
        project.write(list, project.read(list).replace(&hash(&old), &hash(bytes)));
    }
    if name != "manifest.json" {
        let size = |bytes: &[u8]| {
            format!("\"bytes\": {},\n      \"sha256\": \"{}", bytes.len(), hash(bytes))
        };
        let manifest = project.read("dist/manifest.json").replace(&size(&old), &size(bytes));
        replace(project, "manifest.json", manifest.as_bytes());
    }
}

fn zip_of(name: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"text").unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_bad_archive_is_refused_though_its_sum_is_right() {
    let project = Project::new();
    project.tool(&["dist"]).passes();
    project.tool(&["verify", "dist", "--public-key", "../maintainer.pub"]).fails(&["not signed"]);

    replace(&project, "ferric-src.zip", &zip_of("ferric/../../outside"));
    project.tool(&["reproduce", "dist"]).fails(&["ferric-src.zip", "leaves the archive's folder"]);

    let mut huge = zip_of("ferric/huge");
    let directory = huge.windows(4).position(|word| word == b"PK\x01\x02").unwrap();
    for unpacked_size in [22, directory + 24] {
        huge[unpacked_size + 3] = 0x7F;
    }
    replace(&project, "ferric-src.zip", &huge);
    project.tool(&["verify", "dist"]).fails(&["ferric-src.zip", "oversized"]);

    let newer = project.read("dist/manifest.json").replace("\"format\": 1", "\"format\": 2");
    replace(&project, "manifest.json", newer.as_bytes());
    project.tool(&["verify", "dist"]).fails(&["manifest.json has format 2"]);
}

/// Serves `dist` on loopback. Under `/cut` and `/huge`, games.zip is not as long as it is said to be.
fn serve(project: &Project) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, dist) =
        (format!("http://{}", listener.local_addr().unwrap()), project.root.join("dist"));
    std::thread::spawn(move || {
        for stream in listener.incoming().take(200) {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap();
            let file = fs::read(dist.join(path.rsplit('/').next().unwrap()));
            let (status, body) = file.map_or((404, Vec::new()), |body| (200, body));
            let length = match path {
                "/cut/games.zip" => body.len() + 1,
                "/huge/games.zip" => 1 << 30,
                _ => body.len(),
            };
            let head = format!(
                "HTTP/1.1 {status} X\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
            );
            stream.write_all(&[head.as_bytes(), &body].concat()).unwrap();
        }
    });
    url
}

#[test]
fn a_folder_on_a_web_server_is_checked_too() {
    let project = Project::released();
    let url = serve(&project);
    assert_says(&project.tool(&["verify", &format!("{url}/whole/")]).passes(), &["Signed by"]);
    project.tool(&["verify", &format!("{url}/cut")]).fails(&["games.zip", "truncated"]);
    project.tool(&["verify", &format!("{url}/huge")]).fails(&["games.zip", "oversized"]);
}
