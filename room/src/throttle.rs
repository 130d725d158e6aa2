//! Holds back news that would otherwise be sent too often. The caller sends its latest state when
//! the time comes, so nothing has to queue.

use std::time::Duration;

#[derive(Default)]
pub(crate) struct Throttle {
    has_news: bool,
    quiet_until: Duration,
}

impl Throttle {
    /// Notes news that can wait for the end of the current interval.
    pub fn send_soon(&mut self) {
        self.has_news = true;
    }

    /// Notes news that must not wait.
    pub fn send_now(&mut self) {
        self.send_at(Duration::ZERO);
    }

    pub fn send_at(&mut self, time: Duration) {
        *self = Self { has_news: true, quiet_until: time };
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.has_news.then_some(self.quiet_until)
    }

    pub fn is_due(&self, now: Duration) -> bool {
        self.deadline().is_some_and(|deadline| deadline <= now)
    }

    /// Notes that the news has been sent, and that later news must wait for `interval`.
    pub fn sent(&mut self, now: Duration, interval: Duration) {
        *self = Self { has_news: false, quiet_until: now + interval };
    }
}
