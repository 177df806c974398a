//! What the ladder's answers do on this device: the saved server, the key, and a download.

use std::path::{Path, PathBuf};

use counterstack_shared::files::{
    self, FileError, Precision, REPLAY_EXTENSION, load_or_create_key,
};
use counterstack_shared::net::{Answer, Invite, MoveCode, Query, RatedStage, Refusal, Room};
use counterstack_shared::text::ShortText;
use counterstack_shared::{Explain, cause};

use super::{OnlineEvent, OnlineGame};
use crate::platform;
use crate::profile::Profile;

/// A server that sends more is filling the disk.
const MAX_DOWNLOAD_BYTES: usize = 1 << 30;

/// The player's data, on its way from the server.
pub(super) struct Download {
    folder: PathBuf,
    bytes: usize,
}

impl Download {
    /// The server chooses the names, so they reach the disk only as safe ones.
    fn add(&mut self, part: &[(ShortText<60>, Vec<u8>)]) -> Result<(), FileError> {
        for (name, contents) in part {
            self.bytes += contents.len().max(4096);
            if self.bytes > MAX_DOWNLOAD_BYTES {
                return Err(FileError::contents(
                    &self.folder,
                    cause!("the server sends more than 1 GiB"),
                ));
            }
            let (stem, extension) = match name.as_str().rsplit_once('.') {
                Some((stem, "json")) => (stem, "json"),
                other => (other.map_or("replay", |it| it.0), REPLAY_EXTENSION),
            };
            files::save_new(&self.folder, stem, extension, contents)?;
        }
        Ok(())
    }
}

pub(crate) fn rated_stage(room: &Room) -> Option<&RatedStage> {
    Some(&room.rated.as_ref()?.stage)
}

impl OnlineGame {
    pub(crate) fn stage(&self) -> Option<&RatedStage> {
        rated_stage(self.session().room()?)
    }

    pub(crate) fn lobby_invite(&self) -> Invite {
        Invite {
            room: None,
            ..self.invite()
        }
    }

    /// What a link to a replay or a code begins with. If the server has no page, it opens in the game alone.
    pub(crate) fn link_start(&self) -> String {
        let page = platform::page_for_links(self.session().page());
        page.map_or_else(
            || format!("{}/", self.server()),
            |page| self.lobby_invite().link(&page),
        )
    }

    /// A visit to a friend's server does not take the place of the one that the player is rated on.
    pub(super) fn save_server(&self, profile: &mut Profile) {
        let saved = &mut profile.settings.online.server;
        let account = self.session().account();
        if account.is_some() && (saved.is_empty() || self.session().seeking().is_some()) {
            *saved = self.lobby_invite().to_string();
        }
    }

    pub(super) fn begin_download(&mut self, profile: &Profile) {
        let moment =
            files::local_time(files::unix_time(), Precision::Second).replace([' ', ':'], "-");
        if self.download.is_none() {
            self.download = Some(Download {
                folder: profile.home.path(&format!("server-data-{moment}")),
                bytes: 0,
            });
            self.client.session_mut().ask(Query::Export(0));
        }
    }

    pub(super) fn offer_identity(&mut self, profile: &Profile) {
        let code = *self.move_code.insert(MoveCode::new(files::entropy()));
        match load_or_create_key(&profile.home) {
            Ok(key) => self
                .client
                .session_mut()
                .ask(Query::Deposit(code.tag(), code.seal(&key))),
            Err(error) => self.events.push(OnlineEvent::Failed(error.explain())),
        }
    }

    pub(super) fn take_answer(
        &mut self,
        profile: &mut Profile,
        query: Query,
        answer: Result<Answer, Refusal>,
    ) {
        let download = self.download.take_if(|_| matches!(query, Query::Export(_)));
        let event = match (query, answer, download, self.move_code) {
            (Query::Export(_), Ok(Answer::Export(part)), Some(download), _) if part.is_empty() => {
                hand_over(&download.folder);
                OnlineEvent::Downloaded(download.folder)
            }
            (Query::Export(number), Ok(Answer::Export(part)), Some(mut download), _) => {
                match download.add(&part) {
                    Ok(()) => {
                        self.download = Some(download);
                        return self.client.session_mut().ask(Query::Export(number + 1));
                    }
                    Err(error) => OnlineEvent::Failed(error.explain()),
                }
            }
            (Query::Deposit(..), Ok(_), _, Some(code)) => OnlineEvent::IdentityOffered(code),
            (Query::Collect(_), Ok(Answer::Parcel(parcel)), _, Some(code)) => {
                match code
                    .open(parcel)
                    .map(|key| files::replace_key(&profile.home, &key))
                {
                    Some(Ok(())) => OnlineEvent::IdentityTaken,
                    Some(Err(error)) => OnlineEvent::Failed(error.explain()),
                    None => OnlineEvent::Failed(Refusal::NoSuchParcel.explain()),
                }
            }
            (query, answer, ..) => OnlineEvent::Answer(query, answer),
        };
        self.events.push(event);
    }
}

/// A page gives the folder as one archive, and has no use for a copy.
pub(super) fn hand_over(folder: &Path) {
    platform::download(folder);
    if platform::IS_BROWSER {
        files::list(folder)
            .into_iter()
            .flatten()
            .for_each(|file| _ = files::remove(&file));
    }
}
