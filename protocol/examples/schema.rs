//! Prints the protocol's JSON Schema.

fn main() {
    print!("{}", cosweep_protocol::schema());
}
