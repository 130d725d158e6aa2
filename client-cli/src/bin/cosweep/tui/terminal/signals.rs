//! The signals that end, stop and continue a full-screen program.

pub use platform::{Signals, suspend};

pub enum Signal {
    End,
    /// The process runs again after it was stopped, and the shell has used the terminal meanwhile.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix stops processes"))]
    Continued,
}

#[cfg(unix)]
mod platform {
    use std::io;

    use futures::StreamExt;
    use futures::stream::{self, LocalBoxStream};
    use rustix::process::{Signal as Number, kill_current_process_group};
    use tokio::signal::unix::signal;

    use super::Signal;

    pub struct Signals(LocalBoxStream<'static, Number>);

    impl Signals {
        pub fn listen() -> io::Result<Self> {
            let mut streams = Vec::new();
            for number in [Number::INT, Number::TERM, Number::HUP, Number::QUIT, Number::CONT] {
                let mut signal = signal(number.as_raw().into())?;
                streams.push(stream::poll_fn(move |cx| signal.poll_recv(cx)).map(move |()| number));
            }
            Ok(Self(stream::select_all(streams).boxed_local()))
        }

        pub async fn next(&mut self) -> Signal {
            if self.0.next().await == Some(Number::CONT) { Signal::Continued } else { Signal::End }
        }
    }

    /// Stops the job, as Ctrl-Z does outside raw mode, and returns when the shell continues it.
    pub fn suspend() -> io::Result<()> {
        Ok(kill_current_process_group(Number::TSTP)?)
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::pin::Pin;

    use super::Signal;

    pub struct Signals(Pin<Box<dyn Future<Output = ()>>>);

    impl Signals {
        pub fn listen() -> io::Result<Self> {
            Ok(Self(Box::pin(cosweep_server::stop_signal()?)))
        }

        pub async fn next(&mut self) -> Signal {
            self.0.as_mut().await;
            Signal::End
        }
    }

    /// There is no shell to return to here, so Ctrl-Z only redraws the screen.
    pub fn suspend() -> io::Result<()> {
        Ok(())
    }
}
