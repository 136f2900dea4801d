#pragma once

#include <QJsonObject>

namespace faltung {

class Pipeline;

/// The value of one of the measures that docs/learn.md lists, in the pipeline's last frame. `state` holds the
/// JSON of the scene and of the views. Null for a name that has no value now. Runs on the worker.
QJsonValue measure(const QString& name, Pipeline& pipeline, const QJsonObject& state);

} // namespace faltung
