//! The table `diagnoses`: what `diagnose` has found out about applications.

use chrono::{DateTime, Utc};
use rusqlite::named_params;

use super::{
    Result, Store, generation,
    sql_types::{END_OF_TIME, Json, RowExt, Timestamp},
};
use crate::model::{CaseId, Diagnosis};

impl Store {
    pub fn add_diagnosis(&self, diagnosis: &Diagnosis) -> Result<()> {
        self.write(|db| {
            db.execute(
                "INSERT INTO diagnoses (application, revision, made, diagnosis)
                 VALUES (:application, :revision, :made, :diagnosis)",
                named_params! {
                    ":application": diagnosis.application,
                    ":revision": diagnosis.revision,
                    ":made": Timestamp(diagnosis.made),
                    ":diagnosis": Json(diagnosis),
                },
            )?;
            generation::note_catalog_changed(db)
        })
    }

    /// Returns the latest diagnoses that were made before a time, the newest first.
    ///
    /// Those of an application are the ones with its name, or with a revision that has run under it.
    pub fn diagnoses(
        &self,
        application: Option<&CaseId>,
        before: Option<DateTime<Utc>>,
        limit: u32,
    ) -> Result<Vec<Diagnosis>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT diagnosis
                 FROM diagnoses
                 WHERE made < :before AND (
                     :application IS NULL OR application = :application OR revision IN (
                         SELECT revisions.name
                         FROM revisions
                         JOIN cases ON cases.id = revisions.case_id
                         WHERE cases.name = :application
                     )
                 )
                 ORDER BY id DESC
                 LIMIT :limit",
            )?;
            let parameters = named_params! {
                ":application": application,
                ":before": Timestamp(before.unwrap_or(END_OF_TIME)),
                ":limit": limit,
            };
            let diagnoses =
                query.query_and_then(parameters, |row| Ok(row.get_json("diagnosis")?))?;
            diagnoses.collect()
        })
    }
}
