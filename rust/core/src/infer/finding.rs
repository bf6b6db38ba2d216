//! What inference finds: settings that the sample proves, and questions that it leaves open. There is no third kind.

use crate::error::shown;
use crate::property::{Key, Pairs, verbatim};
use crate::sql;
use crate::wrapping::Member;

#[derive(Clone, Default)]
pub struct Findings {
    pub settings: Pairs,
    pub questions: Vec<Question>,
    /// What a user may like to know. None of it changes a row.
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub struct Question {
    pub topic: Topic,
    /// The record or value in doubt, and why. It has no full stop at its end.
    pub evidence: String,
    /// The likeliest first.
    pub choices: Vec<Choice>,
    /// The member that shows it, on which each choice is tried before it is offered.
    pub member: Option<Member>,
}

/// A table gets one question on each, however many of its members raise it. Only spellings can have several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Charset,
    Syntax,
    WhichTable,
    /// Whether it is a header or a row.
    FirstRecord,
    Top,
    Inside,
    Bottom,
    Spelling,
    /// The reader fails on the sample.
    Failure,
}

#[derive(Clone, PartialEq)]
pub struct Choice {
    /// What must be true for it to be the right one. It follows "If".
    pub when: String,
    pub settings: Pairs,
}

/// A name of Decant's own is safest, since Hive does not act on it.
pub fn setting(key: &Key, value: impl ToString) -> (String, String) {
    (key.names().find(|name| name.starts_with("decant.")).unwrap_or(key.name).into(), value.to_string())
}

pub fn value_in<'a>(settings: &'a Pairs, key: &Key) -> Option<&'a str> {
    settings.iter().find(|(spelt, _)| key.names().any(|name| name == spelt)).map(|(_, value)| value.as_str())
}

/// A value for a column's `COMMENT`, where Hive would spell out each quote.
pub fn in_brackets(text: &String) -> String {
    let quoted = shown(text);
    format!("[{}]", &quoted[1..quoted.len() - 1])
}

/// The text of a property that lists these items.
pub fn list_of<'a>(items: impl IntoIterator<Item = &'a String>) -> String {
    let spelt = |item: &String| sql::in_ascii(&verbatim(item)).replace(',', "\\,");
    items.into_iter().map(spelt).collect::<Vec<_>>().join(",")
}

impl Findings {
    pub fn set(&mut self, key: &Key, value: impl ToString) {
        self.settings.push(setting(key, value));
    }

    /// What is known already stays.
    pub fn add(&mut self, more: Self) {
        const MOST_NOTES: usize = 8;
        for (key, value) in more.settings {
            if self.settings.iter().all(|(known, _)| *known != key) {
                self.settings.push((key, value));
            }
        }
        for question in more.questions {
            if question.topic == Topic::Spelling || !self.asks_about(question.topic) {
                self.questions.push(question);
            }
        }
        for note in more.notes {
            if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }

    pub fn asks_about(&self, topic: Topic) -> bool {
        self.questions.iter().any(|question| question.topic == topic)
    }
}

impl Question {
    pub fn new(topic: Topic, evidence: impl Into<String>) -> Self {
        Self { topic, evidence: evidence.into(), choices: Vec::new(), member: None }
    }

    pub fn offer(mut self, when: impl Into<String>, settings: impl IntoIterator<Item = (String, String)>) -> Self {
        let settings: Pairs = settings.into_iter().collect();
        if !settings.is_empty() && self.choices.iter().all(|choice| choice.settings != settings) {
            self.choices.push(Choice { when: when.into(), settings });
        }
        self
    }

    /// `spell` gives settings as the front end takes them.
    pub fn worded(&self, spell: impl Fn(&Pairs) -> String) -> String {
        let place = self.member.as_ref().map(|member| format!("{member}: ")).unwrap_or_default();
        let choices = self.choices.iter().map(|choice| format!("\n  If {}: {}", choice.when, spell(&choice.settings)));
        format!("{place}{}.{}", self.evidence, choices.collect::<String>())
    }
}
