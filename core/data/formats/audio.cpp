#include "core/data/formats/format.h"
#include "core/data/io/encoder.h"
#include "core/data/io/samples.h"

#include <QtEndian>
#include <cmath>
#include <fmt/format.h>
#include <sndfile.h>

namespace faltung {

namespace {

using SoundFile = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

constexpr Index pieceSamples = 1 << 18;

SampleType storedType(const SF_INFO& info) {
    // clang-format off
    switch (info.format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8: case SF_FORMAT_PCM_U8: return SampleType::I8;
    case SF_FORMAT_PCM_16: return SampleType::I16;
    case SF_FORMAT_PCM_24: return SampleType::I24;
    case SF_FORMAT_PCM_32: return SampleType::I32;
    case SF_FORMAT_DOUBLE: return SampleType::F64;
    default: return SampleType::F32;
    }
    // clang-format on
}

/// libsndfile reads a cut WAV or AIFF as a shorter sound, so the length in its first bytes is checked.
void requireDeclaredLength(InputFile& file) {
    const std::string start = file.read(8);
    const bool isBigEndian = start.starts_with("RIFX") || start.starts_with("FORM");
    if (!isBigEndian && !start.starts_with("RIFF")) {
        return;
    }
    const Index bytes =
        isBigEndian ? qFromBigEndian<quint32>(&start[4]) : qFromLittleEndian<quint32>(&start[4]);
    // Writers to a pipe put in about 2 or 4 GB, and some count the first 8 bytes or a pad that they omit.
    const bool isPlaceholder = bytes % 0x80000000 >= 0x7FFFF000 || bytes % 0x80000000 < 0x100;
    if (!(isPlaceholder && bytes > 0x100) && bytes > file.remaining() + 8) {
        file.require(bytes);
    }
}

template <class T>
void readFrames(SNDFILE* sound, const SF_INFO& info, T* to, const Progress& progress) {
    const Index piece = divideUp(pieceSamples, info.channels);
    for (Index done = 0; done < info.frames; done += piece) {
        const Index wanted = std::min<Index>(piece, info.frames - done);
        Index got = 0;
        if constexpr (std::is_same_v<T, float>) {
            got = sf_readf_float(sound, to + done * info.channels, wanted);
        } else {
            got = sf_readf_double(sound, to + done * info.channels, wanted);
        }
        if (got != wanted) {
            throw InputError(fmt::format("the file is truncated or damaged: it ends after {} of {} samples",
                                         done + got, info.frames));
        }
        progress(static_cast<double>(done + got) / static_cast<double>(info.frames));
    }
}

Dataset readSound(InputFile& file, const ReadOptions& /*options*/) {
    requireDeclaredLength(file);
    SF_INFO info{};
    const SoundFile sound(sf_open(file.path().string().c_str(), SFM_READ, &info), sf_close);
    if (!sound) {
        throw InputError(fmt::format("cannot read it as sound: {}", sf_strerror(nullptr)));
    }
    // A compressed file shows that it is cut when its last sample cannot be reached.
    if (info.frames == SF_COUNT_MAX ||
        (info.frames > 0 && (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC &&
         sf_seek(sound.get(), info.frames - 1, SEEK_SET) < 0)) {
        throw InputError("the file is truncated: its last sample is missing");
    }
    sf_seek(sound.get(), 0, SEEK_SET);
    const SampleType type = storedType(info);
    const Precision precision =
        type == SampleType::F64 || type == SampleType::I32 ? Precision::Float64 : Precision::Float32;
    const Shape shape = info.channels > 1 ? Shape{info.frames, info.channels} : Shape{info.frames};
    requireRoom(shape, bytesOf(precision));
    Dataset data{.values = Array::uninitialized(shape, precision),
                 .axes = info.channels > 1 ? "xc" : "x",
                 .scales = {{1.0 / info.samplerate, "s"}},
                 .isAudio = true};
    data.scales.resize(shape.size());
    withScalar(precision, [&]<class T>(T) {
        readFrames(sound.get(), info, data.values.mutableValues<T>().data(), file.progress());
    });
    return data;
}

SF_INFO describe(const Dataset& data, const WriteOptions& options) {
    const Shape& shape = data.values.shape();
    if (shape.size() > 2 || (shape.size() == 2 && shape[1] > 1 && !likelyAxes(data).ends_with('c'))) {
        throw InputError(fmt::format("an array of shape {} is not sound: that has samples, then channels",
                                     formatShape(shape)));
    }
    const double rate = options.sampleRate > 0 ? options.sampleRate : sampleRateOf(data);
    if (rate < 1 || rate > 1e9) {
        throw NeedsSampleRate("sound needs a sample rate, and the data has none; give --rate");
    }
    return {.samplerate = static_cast<int>(std::lround(rate)),
            .channels = shape.size() == 2 ? static_cast<int>(shape[1]) : 1};
}

/// Returns how many samples were written. libsndfile takes any integer in the high bits of an int.
Index writePiece(SNDFILE* sound, const Encoder& encoder, SampleType type, Index first, Index count) {
    std::vector<char> encoded(count * bytesOf(type));
    encoder.encode(first, count, encoded.data());
    std::vector<double> samples(count);
    decodeSamples(encoded.data(), type, count, samples.data());
    if (fullScaleOf(type) == 0) {
        return sf_write_double(sound, samples.data(), count);
    }
    std::vector<int> integers(count);
    const double gain = 0x1p31 / (fullScaleOf(type) + 1);
    std::ranges::transform(samples, integers.begin(), [&](double s) { return static_cast<int>(s * gain); });
    return sf_write_int(sound, integers.data(), count);
}

void writeSound(OutputFile& file, const Dataset& data, const WriteOptions& options, int container) {
    using enum SampleType;
    const SampleType type = container == SF_FORMAT_FLAC
                                ? chooseType(options, I24, {I16, I24})
                                : chooseType(options, sampleTypeOf(data.values), {I16, I24, I32, F32, F64});
    SF_INFO info = describe(data, options);
    const Encoder encoder(data, type, options.rangeRule, true);
    if (container != SF_FORMAT_FLAC && data.values.size() * bytesOf(type) > 0xFFFF0000) {
        if (container == SF_FORMAT_AIFF) {
            throw InputError("AIFF holds at most 4 GB; WAV and FLAC hold more");
        }
        container = SF_FORMAT_RF64;
    }
    for (const int coding :
         {SF_FORMAT_FLOAT, SF_FORMAT_DOUBLE, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32}) {
        if (storedType({.format = coding}) == type) {
            info.format = container | coding;
        }
    }
    SoundFile sound(sf_open(file.temporaryPath().string().c_str(), SFM_WRITE, &info), sf_close);
    if (!sound) {
        throw Error(fmt::format("cannot write: {}", sf_strerror(nullptr)));
    }
    sf_command(sound.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    const Index piece = divideUp(pieceSamples, info.channels) * info.channels;
    for (Index done = 0; done < data.values.size(); done += piece) {
        const Index count = std::min(piece, data.values.size() - done);
        if (writePiece(sound.get(), encoder, type, done, count) != count) {
            throw Error(fmt::format("cannot write: {}", sf_strerror(sound.get())));
        }
    }
    // Closing writes the last block, and libsndfile does not report a failure there.
    sound.reset();
    InputFile written(file.temporaryPath());
    SF_INFO check{};
    sound.reset(sf_open(written.path().string().c_str(), SFM_READ, &check));
    const Index frames = data.values.shape().front();
    if (!sound || check.frames != frames || sf_seek(sound.get(), frames - 1, SEEK_SET) < 0) {
        throw Error("cannot write the end of the sound; is the disk full?");
    }
}

template <int Container>
void writeAs(OutputFile& file, const Dataset& data, const WriteOptions& options) {
    writeSound(file, data, options, Container);
}

} // namespace

Format wavFormat() {
    return {.name = "WAV",
            .endings = {"wav"},
            .signatures = {"RIFF", "RIFX", "RF64"},
            .read = readSound,
            .write = writeAs<SF_FORMAT_WAV>};
}

Format flacFormat() {
    return {.name = "FLAC",
            .endings = {"flac"},
            .signatures = {"fLaC"},
            .read = readSound,
            .write = writeAs<SF_FORMAT_FLAC>};
}

Format aiffFormat() {
    return {.name = "AIFF",
            .endings = {"aiff", "aif", "aifc"},
            .signatures = {"FORM"},
            .read = readSound,
            .write = writeAs<SF_FORMAT_AIFF>};
}

Format oggFormat() {
    return {.name = "Ogg", .endings = {"ogg", "oga", "opus"}, .signatures = {"OggS"}, .read = readSound};
}

} // namespace faltung
