//! Finds the release that a user names, and installs it if it is missing.

use std::{collections::HashMap, io, path::Path, sync::Arc};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;

use super::{
    conda::Conda,
    debian::Debian,
    folders::{self, ClaimedFolder},
    offer::{LeftTheMirror, Offer, Source, Unusable},
    offers,
    progress::{Download, InstallListener},
    proof, unusable,
};
use crate::agent::{
    drivers::{
        installed::{self, InstalledDriver, Manifest},
        release::{InstallableFamily, Release, ReleaseName},
    },
    interrupt::{self, Interrupted},
};

pub struct Installer<'a> {
    listener: &'a dyn InstallListener,
    /// A source is only asked once something is needed from it.
    conda: Option<Conda>,
    debian: Option<Debian>,
    /// These sources have been asked for their offers. One that failed has its reason here.
    asked: HashMap<Source, Result<Vec<Offer>, String>>,
}

impl<'a> Installer<'a> {
    pub fn new(listener: &'a dyn InstallListener) -> Self {
        Self {
            listener,
            conda: None,
            debian: None,
            asked: HashMap::new(),
        }
    }

    /// Returns the driver, which is installed first if need be.
    pub fn obtain(&mut self, name: &ReleaseName) -> Result<Arc<InstalledDriver>> {
        let release = self.resolve(name)?;
        match self.obtain_release(&release) {
            // The list of offers was out of date, and the name may fit a newer release.
            Err(error) if error.is::<LeftTheMirror>() && !name.is_exactly(&release) => {
                self.refresh(name.family)?;
                let release = self.resolve(name)?;
                self.obtain_release(&release)
            }
            other => other,
        }
    }

    fn obtain_release(&mut self, release: &Release) -> Result<Arc<InstalledDriver>> {
        if let Some(driver) = InstalledDriver::open(release)? {
            return Ok(Arc::new(driver));
        }
        let offer = self.offer_of(release)?;
        if let Err(error) = self.install(&offer) {
            return Err(self.name_other_build(explain(error, release), release));
        }
        let driver = InstalledDriver::open(release)?;
        Ok(Arc::new(driver.with_context(|| {
            format!("{release} has just been removed")
        })?))
    }

    fn name_other_build(&mut self, mut error: anyhow::Error, release: &Release) -> anyhow::Error {
        if let Some(unusable) = error.downcast_mut::<Unusable>() {
            let mut others = self
                .releases(release.family)
                .unwrap_or_default()
                .into_iter();
            unusable.other_build = others.find(|other| {
                other != release && other.upstream_version() == release.upstream_version()
            });
        }
        error
    }

    fn offer_of(&mut self, release: &Release) -> Result<Offer> {
        let offers = self.offers(release.family)?;
        let offer = offers.into_iter().find(|offer| offer.release == *release);
        Ok(offer.ok_or_else(|| LeftTheMirror(release.clone()))?)
    }

    /// An installed version needs no network, unless the newest is asked for.
    fn resolve(&mut self, name: &ReleaseName) -> Result<Release> {
        let mut known = installed::releases();
        if name.version.is_some() && known.iter().any(|release| name.fits(release)) {
            let kept = Source::of_family(name.family)
                .iter()
                .filter_map(|&source| offers::load(source));
            known.extend(kept.flat_map(|kept| kept.offers).map(|offer| offer.release));
            return Ok(name
                .pick(&known)?
                .expect("an installed release fits")
                .clone());
        }

        if let Some(release) = name.pick(&self.releases(name.family)?)? {
            return Ok(release.clone());
        }
        self.refresh(name.family)?;
        let releases = self.releases(name.family)?;
        if let Some(release) = name.pick(&releases)? {
            return Ok(release.clone());
        }

        let mut failures = self
            .asked
            .values()
            .filter_map(|answer| answer.as_ref().err());
        match failures.next() {
            Some(failure) => bail!("cannot find {name}: {failure}"),
            None if releases.is_empty() => bail!("no version of {} is on offer", name.family),
            None => bail!(
                "{name} is not on the mirror, or has left it; {} has {}",
                name.family,
                releases.iter().map(|release| &release.version).join(", ")
            ),
        }
    }

    /// Returns the family's releases that are on offer or installed, with the oldest first.
    pub fn releases(&mut self, family: InstallableFamily) -> Result<Vec<Release>> {
        let offered = self.offers(family)?.into_iter().map(|offer| offer.release);
        let all = offered.chain(installed::releases());
        Ok(all
            .filter(|release| release.family == family)
            .sorted()
            .dedup()
            .collect())
    }

    /// Warns of a source that cannot be reached, and takes its last known offers.
    pub fn offers(&mut self, family: InstallableFamily) -> Result<Vec<Offer>> {
        let mut all = Vec::new();
        for &source in Source::of_family(family) {
            let kept = offers::load(source);
            if !kept.as_ref().is_some_and(|kept| kept.is_recent) {
                self.ask(source)?;
            }
            match self.asked.get(&source) {
                Some(Ok(offers)) => all.extend(offers.clone()),
                _ => all.extend(kept.into_iter().flat_map(|kept| kept.offers)),
            }
        }
        all.retain(|offer| offer.release.family == family);
        Ok(all)
    }

    pub fn refresh(&mut self, family: InstallableFamily) -> Result<()> {
        Source::of_family(family)
            .iter()
            .try_for_each(|&source| self.ask(source))
    }

    pub fn has_missed_a_source(&self) -> bool {
        self.asked.values().any(Result::is_err)
    }

    fn ask(&mut self, source: Source) -> Result<()> {
        if self.asked.contains_key(&source) {
            return Ok(());
        }
        let answer = self
            .read_offers(source)
            .map_err(|error| format!("{error:#}"));
        interrupt::check()?;
        if let Err(failure) = &answer {
            self.listener
                .warning(&format!("the drivers of {source} are not known: {failure}"));
        }
        self.asked.insert(source, answer);
        Ok(())
    }

    fn read_offers(&mut self, source: Source) -> Result<Vec<Offer>> {
        let listener = self.listener;
        let offers = match source {
            Source::CondaForge => self.conda()?.offers()?,
            Source::Debian => self.debian()?.offers(listener)?,
        };
        offers::keep(source, &offers)?;
        Ok(offers)
    }

    fn conda(&mut self) -> Result<&mut Conda> {
        check_system()?;
        let conda = match self.conda.take() {
            Some(conda) => conda,
            None => Conda::open(self.listener)?,
        };
        Ok(self.conda.insert(conda))
    }

    fn debian(&mut self) -> Result<&mut Debian> {
        check_system()?;
        let debian = match self.debian.take() {
            Some(debian) => debian,
            None => Debian::open()?,
        };
        Ok(self.debian.insert(debian))
    }

    /// Tells `show` what installing the release would download.
    pub fn preview(&mut self, name: &ReleaseName, show: impl FnOnce(&Download)) -> Result<()> {
        let release = self.resolve(name)?;
        let offer = self.offer_of(&release)?;
        let listener = self.listener;
        show(&match offer.source {
            Source::CondaForge => self.conda()?.download_for(&offer)?,
            Source::Debian => self.debian()?.download_for(&offer, listener)?,
        });
        Ok(())
    }

    fn install(&mut self, offer: &Offer) -> Result<()> {
        let release = &offer.release;
        let listener = self.listener;
        folders::sweep()?;
        let folder = ClaimedFolder::of_release(release, || {
            listener.step(&format!(
                "Waiting for another clmatrix that installs {release}"
            ));
        })?;
        if InstalledDriver::open(release)?.is_some() {
            return Ok(());
        }

        folder.make_empty()?;
        let manifest = self.unpack(offer, &folder.path)?;
        listener.step(&format!("Trying {release} with a trivial kernel"));
        if let Some(flaw) =
            proof::find_flaw(InstalledDriver::on_trial(manifest.clone(), &folder.path))?
        {
            let error = Unusable::new(release, &flaw);
            unusable::remember(release, &error.flaw)?;
            return Err(error.into());
        }
        unusable::forget(release)?;
        folder.complete(&manifest)
    }

    fn unpack(&mut self, offer: &Offer, folder: &Path) -> Result<Manifest> {
        let listener = self.listener;
        match offer.source {
            Source::CondaForge => self.conda()?.install(offer, folder, listener),
            Source::Debian => self.debian()?.install(offer, folder, listener),
        }
    }
}

fn check_system() -> Result<()> {
    ensure!(
        cfg!(target_os = "linux"),
        "drivers can be installed by name only on Linux; use --icd"
    );
    Ok(())
}

fn explain(error: anyhow::Error, release: &Release) -> anyhow::Error {
    if error.is::<Interrupted>() || interrupt::check().is_err() {
        return anyhow!(Interrupted).context(format!("nothing of {release} was kept"));
    }
    if error.is::<Unusable>() || error.is::<LeftTheMirror>() {
        return error;
    }
    let is_full_disk = |cause: &(dyn std::error::Error + 'static)| {
        let kind = cause.downcast_ref::<io::Error>().map(io::Error::kind);
        matches!(
            kind,
            Some(io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
        )
    };
    match installed::drivers_folder() {
        Ok(folder) if error.chain().any(is_full_disk) => anyhow!(
            "the disk of {} is too full for {release}; make room, or set CLMATRIX_DRIVERS to a \
             folder on another",
            folder.display()
        ),
        _ => error.context(format!("cannot install {release}")),
    }
}
