//! The statements that make a document a lesson.

use super::read::Reader;
use super::statement::Statement;
use crate::broker::Settlement;
use crate::document::{Choice, Goal, Move, Step};
use crate::formats::ReadError;
use crate::formats::error::{Part, SyntaxError, Term};
use crate::topology::Message;
use std::rc::Rc;

const MOVES: [&str; 23] = [
    "publish",
    "draft",
    "fire",
    "ack",
    "reject",
    "requeue",
    "select",
    "skip",
    "restart",
    "reconnect",
    "reset",
    "exchange",
    "queue",
    "bind",
    "policy",
    "operator-policy",
    "producer",
    "consumer",
    "shovel",
    "upstream",
    "stomp",
    "send",
    "subscribe",
];

impl Reader {
    pub(super) fn lesson_statement(
        &mut self,
        keyword: &str,
        line: &mut Statement,
    ) -> Result<(), ReadError> {
        if keyword == "step" {
            self.close_step()?;
            self.step_line = line.number;
            self.steps.push(Step {
                text: line.prose(Part::StepText)?,
                is_fresh: line.flag("fresh"),
                ..Step::default()
            });
            return Ok(());
        }
        let mut step =
            self.steps.pop().ok_or_else(|| line.error(SyntaxError::OutsideStep(keyword.into())))?;
        match keyword {
            "first" => step.setup.push(self.next_move(line)?),
            "solution" => step.solution.push(self.next_move(line)?),
            "button" => step.buttons.push((line.prose(Part::Label)?, self.next_move(line)?)),
            "predict" => step.prediction = Some(message(line)?),
            "goal" => step.goals.push(goal(line)?),
            "choice" => step.choices.push(Choice {
                text: line.prose(Part::Answer)?,
                is_right: line.flag("right"),
                reply: line.next_token().map(|it| it.text).unwrap_or_default(),
            }),
            _ => step.moral = line.prose(Part::Moral)?,
        }
        self.steps.push(step);
        Ok(())
    }

    pub(super) fn close_step(&self) -> Result<(), ReadError> {
        if self.steps.last().is_none_or(Step::has_right_choice) {
            return Ok(());
        }

        Err(ReadError::at(self.step_line, 1, SyntaxError::NoRightChoice))
    }

    fn next_move(&self, line: &mut Statement) -> Result<Move, ReadError> {
        Ok(match line.keyword(Term::Move, &MOVES)? {
            "publish" => Move::Publish(message(line)?),
            "draft" => Move::Draft(message(line)?),
            "fire" => Move::Send(
                line.word(Part::Client)?,
                line.number("times", Move::TIMES)?.map_or(1, |it| it as u16),
            ),
            "ack" => Move::Settle(line.word(Part::Client)?, Settlement::Ack),
            "reject" => Move::Settle(line.word(Part::Client)?, Settlement::Reject),
            "requeue" => Move::Settle(line.word(Part::Client)?, Settlement::Requeue),
            "select" => Move::Select(line.word(Part::Node)?),
            "skip" => Move::Skip,
            "restart" => Move::Restart,
            "reconnect" => Move::Reconnect,
            "reset" => Move::Reset,
            keyword @ ("send" | "subscribe") => {
                let (client, addition) = self.later_addition(keyword == "send", line)?;
                Move::Extend(client, Rc::new(addition))
            }
            declaration => Move::Declare(Rc::new(self.aside(declaration, line)?)),
        })
    }
}

fn message(line: &mut Statement) -> Result<Rc<Message>, ReadError> {
    let exchange = line.word(Part::Exchange)?;
    Ok(Rc::new(line.message(&exchange)?))
}

fn goal(line: &mut Statement) -> Result<Goal, ReadError> {
    let count = |line: &mut Statement| {
        line.prose(Part::Count)?.parse().map_err(|_| line.error(SyntaxError::BadCount))
    };
    Ok(match line.keyword(Term::Goal, &["ready", "received", "published", "routes", "saw"])? {
        "ready" => Goal::Ready(line.word(Part::Queue)?, count(line)?),
        "received" => Goal::Received(line.word(Part::Client)?, count(line)?),
        "published" => Goal::Published(line.word(Part::KeyPattern)?, line.queues()?),
        "routes" => Goal::Routes(message(line)?, line.queues()?),
        _ => Goal::Saw(line.keyword(Term::Event, &Goal::EVENTS)?),
    })
}
