{
  description = "Ferric: chess for 8-bit machines, and the pipeline that proves it";

  # Inputs must be literals. A test holds them, and flake.lock, to pins.toml.
  inputs = {
    nixpkgs.url = "github:NixOS/nixpkgs/21ea275a7c46aef9d4d6ddc962e6d562e9d94183";
    rust-overlay = {
      url = "github:oxalica/rust-overlay/292249772330735cb32b90dedf44feddec40e7d0";
      inputs.nixpkgs.follows = "nixpkgs";
    };
  };

  outputs = { self, nixpkgs, rust-overlay }:
    let
      inherit (nixpkgs) lib;
      pins = builtins.fromTOML (builtins.readFile ./pins.toml);
      inherit ((builtins.fromTOML (builtins.readFile ./Cargo.toml)).workspace.package) version;

      pkgsFor = system: nixpkgs.legacyPackages.${system}.extend rust-overlay.overlays.default;
      rustFrom = pkgs: pkgs.rust-bin.stable.${pins.rust.version}.minimal;

      # Builds from this source, with the crates of Cargo.lock at hand.
      build = pkgs: rust: attributes:
        (pkgs.makeRustPlatform { cargo = rust; rustc = rust; }).buildRustPackage ({
          inherit version;
          src = self;
          cargoLock.lockFile = ./Cargo.lock;
          auditable = false;
          doCheck = false;
        } // attributes);

      # The engine needs only Rust.
      systems = [ "x86_64-linux" "aarch64-linux" "x86_64-darwin" "aarch64-darwin" ];
      engineFor = system:
        let pkgs = pkgsFor system; in
        build pkgs (rustFrom pkgs) {
          pname = "ferric";
          cargoBuildFlags = [ "--package" "ferric" ];
          doInstallCheck = true;
          installCheckPhase = "$out/bin/ferric bench";
          meta = {
            description = "A chess engine for the 6502, over UCI and in the terminal";
            license = [ lib.licenses.mit lib.licenses.asl20 ];
            mainProgram = "ferric";
          };
        };

      # All the rest is for one system: the pinned Stockfish and llvm-mos are programs for it.
      system = "x86_64-linux";
      pkgs = pkgsFor system;
      rust = (rustFrom pkgs).override { extensions = [ "rust-src" "clippy" "rustfmt" ]; };

      # An output that has `common` of the engine on every system, and `more` on this one.
      # With builtins alone, so that `lib.pins` can be read without fetching an input.
      perSystem = common: more: builtins.listToAttrs (map
        (name: { inherit name; value = common (engineFor name) // (if name == system then more else { }); })
        systems);

      # A finished package, unpacked and pointed at Nix's C library. Nothing is compiled.
      prebuilt = pname: installPhase: pkgs.stdenv.mkDerivation {
        inherit pname installPhase;
        inherit (pins.${pname}) version;
        src = pkgs.fetchurl { inherit (pins.${pname}) url sha256; };
        nativeBuildInputs = [ pkgs.autoPatchelfHook pkgs.dpkg ];
        buildInputs = [ pkgs.stdenv.cc.cc.lib pkgs.zlib ];
        dontUnpack = true;
        dontStrip = true;
      };
      stockfish = prebuilt "stockfish" ''
        dpkg-deb -x $src unpacked
        install -D unpacked/usr/games/stockfish $out/bin/stockfish
      '';
      open-roms = prebuilt "open-roms" ''
        dpkg-deb -x $src unpacked
        cp -r unpacked/usr/share/open-roms $out
      '';
      llvm-mos = prebuilt "llvm-mos" ''
        mkdir $out
        tar -xf $src -C $out --strip-components=1
        # Its compilers are links to this name, which some releases are reported to lack.
        [ -e $out/bin/clang ] || ln -sf clang-${lib.versions.major pins.llvm-mos.version} $out/bin/clang
      '';

      buildTools = [ pkgs.cargo-make pkgs.cc65 stockfish ];
      testTools = with pkgs; [
        actionlint
        atari800
        chromium
        firefox
        git
        gitea
        libfaketime
        mame
        minisign
        nix
        nodejs
        shellcheck
        unzip
        util-linux
        vice
        webkitgtk_4_1
        xdotool
        xvfb
      ];

      env = {
        FERRIC_NIX = "1";
        FERRIC_RUST_SRC = "${rust}/lib/rustlib/src/rust/library";
        FERRIC_STATIC_LIBC = "${pkgs.glibc.static}/lib";
      };

      # Runs a task of ./x.
      task = pname: words: installPhase: build pkgs rust {
        inherit pname env installPhase;
        nativeBuildInputs = buildTools;
        buildPhase = "HOME=$TMPDIR bash x ${words}";
        # Released files must stay as they were built.
        dontFixup = true;
      };
      images = task "ferric-images" "images" "install -Dm644 -t $out target/images/ferric-*";
    in
    {
      lib = { inherit pins; };

      packages = perSystem (ferric: { inherit ferric; default = ferric; }) {
        inherit images;
        dist = task "ferric-dist" "dist --out target/dist" "cp -r target/dist $out";
      };

      apps = perSystem (ferric: { default = { type = "app"; program = "${ferric}/bin/ferric"; }; }) { };

      checks = perSystem (ferric: { inherit ferric; }) {
        inherit images;
        gate = task "ferric-gate" "gate" "touch $out";
        pins =
          assert pkgs.cc65.version == pins.cc65.version;
          assert pkgs.cargo-make.version == pins.cargo-make.version;
          pkgs.runCommand "ferric-pins" { } ''
            ${stockfish}/bin/stockfish bench 2>&1 | grep 'Nodes searched *: ${toString pins.stockfish.bench_nodes}$' > $out
          '';
      };

      devShells.${system} = {
        default = pkgs.mkShell {
          packages = [ rust ] ++ buildTools ++ testTools;
          env = env // {
            FERRIC_OPEN_ROMS = "${open-roms}/C64";
            FERRIC_NO_LLVM = "1";
          };
        };
        # Apart, so that a file of llvm-mos that cannot be patched leaves the other shell working.
        llvm-mos = pkgs.mkShell {
          inherit env;
          packages = [ rust ] ++ buildTools;
          # Last, because llvm-mos brings a clang and a linker of its own.
          shellHook = "export PATH=$PATH:${llvm-mos}/bin";
        };
      };
    };
}
