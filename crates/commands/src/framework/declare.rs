//! How a command is declared: its path, access, scope and typed options in one place.

use futures_util::future::BoxFuture;
use tabane_domain::{Capability, Failure, Persona, Phrase, Settings};

use super::context::{Cx, Outcome};
use crate::{Spec, Subject, Surface, Values};

pub(crate) struct Command {
    pub spec: Spec,
    pub run: for<'a> fn(&'a Cx<'a>, Values) -> BoxFuture<'a, Outcome>,
    pub subject: for<'a> fn(&'a Cx<'a>) -> BoxFuture<'a, Result<Subject, Failure>>,
    pub has_own: fn(&Persona) -> bool,
    pub needs: &'static [Need],
}

/// What a command is of no use without. `/help` leaves it out where one is lacking.
#[derive(Clone, Copy)]
pub(crate) enum Need {
    /// A caller in Discord, as neither the terminal nor the page has.
    Discord,
    Gate(Capability),
    /// A server with members, as a DM is not.
    Members,
    /// A member's right to call a persona.
    Access,
    /// A setting that lets members use it.
    Permission(fn(&Settings) -> bool),
}

/// Written by [`command!`].
pub(crate) trait Declared: Sized {
    fn spec() -> Spec;

    /// The values have been checked against the spec.
    fn read(values: Values) -> Result<Self, Phrase>;
}

/// Access and bounds are checked before `run` starts.
pub(crate) trait Run: Declared + Send + 'static {
    const NEEDS: &'static [Need] = &[];

    fn run(self, cx: &Cx<'_>) -> impl Future<Output = Outcome> + Send;

    /// What `run` would change or remove, as it is now. It reads only the targets among the options,
    /// writes nothing, and shows the caller no more than `run` would.
    fn subject(_: &Cx<'_>) -> impl Future<Output = Result<Subject, Failure>> + Send {
        async { Ok(Subject::default()) }
    }

    /// For a setting of the server's that a persona can overrule: whether this one does. A form
    /// then opens on the persona's, since that is the one in force.
    fn has_own(_: &Persona) -> bool {
        false
    }

    fn command() -> Command {
        Command {
            spec: Self::spec(),
            run: |cx, values| Box::pin(async move { Self::read(values)?.run(cx).await }),
            subject: |cx| Box::pin(Self::subject(cx)),
            has_own: Self::has_own,
            needs: Self::NEEDS,
        }
    }
}

impl Command {
    /// For a handler that serves several paths, and reads which from [`Cx::last_word`].
    pub fn named(mut self, last_word: &str) -> Self {
        self.spec.path = format!("{} {last_word}", self.spec.path).leak();
        self
    }

    pub fn on(mut self, surface: Surface) -> Self {
        self.spec.surface = surface;
        self
    }
}

/// An option is required unless its type is an `Option`. Its help is the attribute of its name on
/// `command-the-path` in the locale files, or failing that on `option`. Its
/// [`Purpose`](crate::Purpose), unless that is plain, stands before it.
///
/// ```text
/// command! {
///     "memory server add", Manager, Local, AddMemory {
///         #[Asked] text: Option<String> = text(2000),
///         only_here: Option<bool> = flag(),
///     }
/// }
/// ```
macro_rules! command {
    (@purpose) => { $crate::Purpose::Plain };
    (@purpose $purpose:ident) => { $crate::Purpose::$purpose };
    ($($path:literal, $access:ident, $scope:ident, $name:ident { $($(#[$purpose:ident])? $option:ident: $type:ty = $kind:expr),* $(,)? })+) => {$(
        struct $name {
            $($option: $type),*
        }

        impl $crate::framework::declare::Declared for $name {
            fn spec() -> $crate::Spec {
                $crate::Spec {
                    path: $path,
                    access: $crate::Access::$access,
                    scope: $crate::Scope::$scope,
                    surface: $crate::Surface::Slash,
                    options: vec![$($crate::OptionSpec {
                        name: stringify!($option),
                        required: <$type as $crate::framework::options::FromValue>::REQUIRED,
                        kind: $kind,
                        purpose: command!(@purpose $($purpose)?),
                    }),*],
                }
            }

            #[allow(unused_mut, unused_variables, reason = "some commands have no options")]
            fn read(mut values: $crate::Values) -> std::result::Result<Self, tabane_domain::Phrase> {
                Ok(Self {
                    $($option: $crate::framework::options::take(&mut values, stringify!($option))?),*
                })
            }
        }
    )+};
}
pub(crate) use command;
