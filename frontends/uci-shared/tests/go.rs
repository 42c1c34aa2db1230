//! How a `go` is shared out between the request and the listener.

use ferric_uci_shared::{Listener, Next, Output, Session, Words};

#[derive(Default)]
struct Text(Vec<u8>);

impl Output for Text {
    fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }
}

impl Listener for Text {
    fn go_word(&mut self, word: &[u8]) {
        self.0.extend([word, b" "].concat());
    }
}

#[test]
fn each_word_goes_to_one_of_them_and_nodes_may_pass_32_bits() {
    let mut session = Box::new(Session::new());
    session.new_game();
    let mut words = Words::new("go wtime -5 NODES 5000000000 ponder depth 999 mate 0".bytes());
    words.next_line();
    let (mut said, mut left) = (Text::default(), Text::default());
    let Next::Search(request) = session.obey_aloud(&mut words, &mut said, &mut left) else {
        panic!("no search was asked for");
    };
    assert_eq!(request.nodes(), Some(5_000_000_000));
    assert_eq!((request.depth(), request.mate()), (Some(255), Some(1)));
    assert_eq!((&said.0[..], &left.0[..]), (&b""[..], &b"wtime -5 ponder "[..]));
}
