// Playing the signal and the result.

#include "core/scene/instruments/sound.h"
#include "ui/explore/render/pipeline.h"
#include "ui/explore/views/canvas.h"
#include "ui/instruments/instrument_panel.h"
#include "ui/instruments/instrument_type.h"
#include "ui/kit/background.h"
#include "ui/kit/look/theme.h"
#include "ui/kit/number_text.h"

#include <QAudioDevice>
#include <QAudioSink>
#include <QBuffer>
#include <QLabel>
#include <QMediaDevices>
#include <QPushButton>
#include <QThread>
#include <QTimer>

namespace faltung {

namespace {

/// For data whose axis is not time, or whose rate is far from that of sound.
constexpr double assumedRate = 16000;

std::optional<double> audibleRateOf(const SceneFacts& facts) {
    const double rate =
        facts.scales.size() == 1 && facts.scales[0].unit == "s" ? 1 / facts.scales[0].step : 0;
    return rate >= 2000 && rate <= 400'000 ? std::optional(rate) : std::nullopt;
}

QAudioFormat formatFor(const QAudioDevice& device, double sampleRate) {
    QAudioFormat format;
    format.setSampleFormat(QAudioFormat::Int16);
    format.setChannelCount(2);
    format.setSampleRate(qRound(sampleRate));
    if (!device.isFormatSupported(format)) {
        format.setSampleRate(device.preferredFormat().sampleRate());
    }
    return format;
}

/// Plays one sound. The device is fed from a thread of its own, because repainting the views would starve it.
class Playback final : public QThread {
public:
    Playback(std::shared_ptr<const Sound> sound, const QAudioFormat& format)
        : m_sound(std::move(sound)), m_format(format) {
        start(HighPriority);
    }

    ~Playback() override {
        requestInterruption();
        wait();
    }

    double gain() const { return m_sound->gain; }
    double seconds() const { return 1e-6 * double(m_microseconds); }
    bool hasFailed() const { return m_hasFailed; }

protected:
    void run() override {
        constexpr qint64 leadMicroseconds = 200'000;
        QByteArray bytes =
            QByteArray::fromRawData(reinterpret_cast<const char*>(m_sound->samples.data()),
                                    std::ssize(m_sound->samples) * qsizetype(sizeof(std::int16_t)));
        QBuffer buffer(&bytes);
        buffer.open(QIODevice::ReadOnly);
        QAudioSink sink(m_device, m_format);
        sink.setBufferSize(m_format.bytesForDuration(leadMicroseconds));
        sink.start(&buffer);
        QDeadlineTimer drained(QDeadlineTimer::Forever);
        QTimer watch;
        connect(&watch, &QTimer::timeout, &watch, [&] {
            // What the device has taken runs ahead of what it has played.
            m_microseconds = std::min(sink.processedUSecs(), sink.elapsedUSecs());
            m_hasFailed = sink.error() != QAudio::NoError && sink.error() != QAudio::UnderrunError;
            if (buffer.atEnd() && drained.isForever()) {
                drained.setRemainingTime(2 * leadMicroseconds / 1000);
            }
            if (m_hasFailed || drained.hasExpired() || isInterruptionRequested()) {
                quit();
            }
        });
        watch.start(15);
        exec();
    }

private:
    std::shared_ptr<const Sound> m_sound;
    QAudioFormat m_format;
    QAudioDevice m_device = QMediaDevices::defaultAudioOutput();
    std::atomic<qint64> m_microseconds = 0;
    std::atomic<bool> m_hasFailed = false;
};

class SoundPanel final : public InstrumentPanel {
public:
    explicit SoundPanel(Session& session)
        : InstrumentPanel(session, tr("Sound")),
          m_playSignal(addButton(tr("Play the signal"), {}, [this] { play(signalView); })),
          m_playResult(addButton(tr("Play the result"), {}, [this] { play(resultView); })),
          m_stop(addButton(tr("Stop"), tr("Stop playing"), [this] { stop(); })), m_note(addNote()) {
        m_timer.setInterval(40);
        connect(&m_timer, &QTimer::timeout, this, [this] { followPlayback(); });
        connect(&m_devices, &QMediaDevices::audioOutputsChanged, this, [this] { refresh(); });
    }

    void refresh() override {
        const QString reason = whyOff();
        for (QPushButton* button : {m_playSignal, m_playResult}) {
            button->setEnabled(reason.isEmpty());
            button->setToolTip(reason.isEmpty() ? tr("Loud data is turned down to a safe level") : reason);
        }
        m_stop->setEnabled(m_view.has_value());
        const QString pace =
            tr("%1 s at %2 Hz")
                .arg(numberText(double(shownGeometry().signal.size[2]) / rate(), 3), numberText(rate(), 6));
        m_note->setText(
            !reason.isEmpty() ? reason
            : m_playback
                ? tr("Playing at a gain of %1 dB.").arg(numberText(20 * std::log10(m_playback->gain()), 2))
            : audibleRateOf(session().frame().facts)
                ? tr("The signal lasts %1.").arg(pace)
                : tr("The signal has no audible sample rate, and lasts %1.").arg(pace));
    }

    void decorate(QPainter& painter, const Tile& tile) const override {
        if (m_playback && tile.view == m_view) {
            markCells(painter, tile, {{{0, 0, std::llround(m_playback->seconds() * rate())}}, {{1, 1, 1}}},
                      theme().series[1]);
        }
    }

protected:
    void hideEvent(QHideEvent* /*event*/) override { stop(); }

private:
    double rate() const { return audibleRateOf(session().frame().facts).value_or(assumedRate); }

    QString whyOff() const {
        if (shownGeometry().signal.rank != 1) {
            return tr(
                "Sound is off, because the signal is not a curve. Open a recording, or give it a 1D size.");
        }
        return QMediaDevices::defaultAudioOutput().isNull()
                   ? tr("Sound is off, because this machine has no audio output. Connect one to listen.")
                   : QString();
    }

    void play(int view) {
        stop();
        m_view = view;
        const QAudioFormat format = formatFor(QMediaDevices::defaultAudioOutput(), rate());
        const auto isWanted = [this, request = m_request] { return request == m_request; };
        session().worker().post(
            [=, this, from = rate()](Pipeline& pipeline) -> std::function<void()> {
                const bool isRestored = view == resultView && pipeline.job().scene.deconvolution;
                const Field curve =
                    pipeline.readStage(isRestored ? Stage::Restored : static_cast<Stage>(view));
                const auto sound = std::make_shared<Sound>(
                    soundOf(curve, from, format.sampleRate(), pipeline.composer().signalData().isAudio));
                return [=, this] {
                    if (isWanted()) {
                        start(sound, format);
                    }
                };
            },
            [this](const std::exception_ptr& failure) { fail(messageOf(failure)); });
        refresh();
    }

    void start(const std::shared_ptr<const Sound>& sound, const QAudioFormat& format) {
        m_playback = std::make_unique<Playback>(sound, format);
        m_timer.start();
        refresh();
    }

    void followPlayback() {
        if (m_playback->hasFailed()) {
            fail(tr("the audio device refused the sound"));
        } else if (m_playback->isFinished()) {
            stop();
        }
        session().canvas()->redecorate();
    }

    void fail(const QString& reason) {
        stop();
        emit session().notice(tr("Cannot play: %1.").arg(reason));
    }

    void stop() {
        ++m_request;
        if (!std::exchange(m_view, std::nullopt)) {
            return;
        }
        m_timer.stop();
        m_playback.reset();
        refresh();
        session().canvas()->redecorate();
    }

    QPushButton* m_playSignal;
    QPushButton* m_playResult;
    QPushButton* m_stop;
    QLabel* m_note;
    QMediaDevices m_devices;
    QTimer m_timer;
    /// Counts stops, so that a sound that was being prepared at the time is dropped.
    int m_request = 0;
    std::optional<int> m_view;
    std::unique_ptr<Playback> m_playback;
};

} // namespace

InstrumentType soundInstrument() {
    return {Instrument::Kind::Sound, QObject::tr("Sound"), QObject::tr("Listen to the signal and the result"),
            makePanel<SoundPanel>};
}

} // namespace faltung
