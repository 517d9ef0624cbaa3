package io.logmill.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.logmill.concurrent.Deadline;
import io.logmill.config.FileEdit;
import io.logmill.config.PipelineLoader;
import io.logmill.config.Secrets;
import io.logmill.config.yaml.ConfigException;
import io.logmill.delivery.Sink;
import io.logmill.intake.RefusedException;
import io.logmill.intake.RefusedException.Kind;
import io.logmill.pipeline.Pipeline;
import io.logmill.row.Excerpt;
import io.logmill.runtime.assembly.Resources;
import io.logmill.runtime.assembly.Sinks;
import io.logmill.runtime.reload.FileReplacement;
import io.logmill.runtime.reload.NextVersion;
import io.logmill.runtime.reload.PipelineFile;
import io.logmill.runtime.reload.Reloader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows, checks and saves the files of pipelines for callers of the HTTP API. */
public final class PipelineEditor {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineEditor.class);
    private static final Duration TO_APPLY = Duration.ofSeconds(45);
    private static final String ANY_VERSION = "*";

    private final Pipelines pipelines;
    private final Resources resources;
    private final boolean maySave;

    /** A file's text with its secrets hidden. */
    public record Shown(Path path, String text) {
        /**
         * Identifies this version of the file. It is computed from the text with secrets hidden, so that nobody can use it to
         * test guesses of a secret.
         */
        public String version() {
            return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 32);
        }
    }

    /**
     * An edit that is allowed, loads and passes its tests.
     *
     * @param replaced the file that it was checked against, or null for a new pipeline
     * @param obstacle why it cannot be saved from here, or null
     */
    public record Checked(
            Path path,
            @Nullable PipelineFile replaced,
            FileEdit edit,
            Pipeline pipeline,
            @Nullable String obstacle) {}

    public PipelineEditor(Pipelines pipelines, Resources resources, boolean maySave) {
        this.pipelines = pipelines;
        this.resources = resources;
        this.maySave = maySave;
    }

    /** The file as it is on disk now, which may be newer than what runs. */
    public Shown show(String name) throws RefusedException {
        PipelineHost host = pipelines.find(name);
        return show(findStored(name).orElse(host.reloader().file()));
    }

    private static Shown show(PipelineFile file) {
        try {
            return new Shown(file.path(), Secrets.hideIn(file.path().toString(), file.text()));
        } catch (ConfigException e) {
            throw new ConfigException(
                    e.getMessage()
                            + " Mend the file on disk. Until then its secrets cannot be told from the rest, so it is not shown.");
        }
    }

    private Optional<PipelineFile> findStored(String name) {
        // The listing may be a little old, so the file is read again. The built-in pipeline has none.
        return Optional.ofNullable(pipelines.files().read().get(name))
                .map(file ->
                        file.problem() == null && Files.exists(file.path()) ? PipelineFile.read(file.path()) : file);
    }

    /**
     * Checks an edit, and throws {@link ConfigException} if the edited file is wrong.
     *
     * @param versions the versions of the file that the edit may replace; empty for a new pipeline
     */
    public Checked check(String name, String edited, List<String> versions) throws IOException {
        if (!PipelineLoader.isValidName(name)) {
            throw new ConfigException(
                    Excerpt.quote(name) + " cannot be a pipeline's name. " + PipelineLoader.NAME_RULE);
        }
        PipelineFile stored = findStored(name).orElse(null);
        requireVersion(name, stored, versions);
        Path path = stored == null ? pipelines.files().folder().resolve(name + ".yaml") : stored.path();
        FileEdit edit = new FileEdit(path, stored == null ? null : stored.text(), edited);
        // Loading reads files and tests run scripts, so a forbidden edit must be refused before either.
        Optional<String> objection = edit.objection();
        if (objection.isPresent()) {
            throw new RefusedException(
                    Kind.FORBIDDEN, objection.get() + " Make such a change in " + path.toAbsolutePath() + " itself.");
        }
        Pipeline pipeline = NextVersion.compile(
                PipelineLoader.load(path, edit.text().getBytes(UTF_8), resources.plugins()),
                pipelines
                        .findIfRunning(name)
                        .map(host -> host.reloader().current())
                        .orElse(null),
                resources);
        // Making a sink checks its keys against the columns, without opening anything.
        Sinks.create(pipeline, resources.forSinks()).forEach(Sink::close);
        return new Checked(path, stored, edit, pipeline, !maySave ? savingIsOff() : FileReplacement.findObstacle(path));
    }

    private static void requireVersion(String name, @Nullable PipelineFile stored, List<String> versions)
            throws RefusedException {
        if (stored == null && !versions.isEmpty()) {
            throw new RefusedException(Kind.OUTDATED, "The file of " + name + " is no longer there.");
        } else if (stored != null && versions.isEmpty()) {
            throw new RefusedException(
                    Kind.NEEDS_VERSION,
                    "There is already a pipeline " + name
                            + ". Choose another name, or send its file's ETag as If-Match to replace it.");
        } else if (stored != null
                && !versions.contains(ANY_VERSION)
                && !versions.contains(show(stored).version())) {
            throw new RefusedException(
                    Kind.OUTDATED, "The file of " + name + " has changed since it was read. Read it again.");
        }
    }

    private static String savingIsOff() {
        return "Saving is off. The setting logmill.console.save turns it on, and is true by default only on loopback.";
    }

    /** Checks and writes the file, and returns once the new version runs. {@code caller} is named in the log. */
    public synchronized Shown save(String name, String edited, List<String> versions, String caller)
            throws IOException, InterruptedException {
        if (!maySave) {
            throw new RefusedException(Kind.FORBIDDEN, savingIsOff());
        }
        Checked checked = check(name, edited, versions);
        Optional<String> before = Optional.ofNullable(checked.replaced()).map(PipelineFile::bytes);
        if (checked.obstacle() != null) {
            throw new RefusedException(Kind.READ_ONLY, checked.obstacle());
        } else if (!before.equals(findStored(name).map(PipelineFile::bytes))) {
            throw new RefusedException(
                    Kind.OUTDATED, "The file of " + name + " changed while the edit was being checked. Read it again.");
        }
        byte[] content = checked.edit().text().getBytes(UTF_8);
        FileReplacement.write(checked.path(), content);
        PipelineFile saved = PipelineFile.of(checked.path(), content);
        LOG.info(
                "Pipeline {}: {} saved {}, and changed the keys {}",
                name,
                caller,
                checked.path().toAbsolutePath(),
                checked.edit().changedKeys());
        Reloader reloader =
                pipelines.applyNow(name, saved).map(PipelineHost::reloader).orElse(null);
        if (reloader == null || !reloader.awaitApplied(saved, Deadline.after(TO_APPLY))) {
            String cause = reloader == null ? null : reloader.problem();
            throw RefusedException.unavailable("The file is saved, but it does not run yet. "
                    + Objects.toString(cause, "The earlier version is still stopping."));
        }
        return show(saved);
    }
}
