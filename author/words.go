package author

import (
	"slices"
	"strings"
)

// The template has no model, so what it knows of language is in these lists.

func inList(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// fillerWords carry no subject, in English, Spanish, French, German, Portuguese and romanized Russian and Arabic.
const fillerWords = ` a an the my our your his her its their this that these those me us you it they them we i
of for to from via per used in into on at by as with about and or but is are be am was can could should would will do does don
all any each every some new only just please help helps want need skill skills agent user users use using make makes
up out not no have has how what thing things stuff given following properly automatically
el la los las un una unos unas de del al en con por para mi mis tu tus su sus nuestro nuestra nuestros nuestras
lo le se es son cada todo todos todas este esta estos estas desde partir sobre como habilidad ayuda ayudame
les des du une et pour avec dans mes mon ma sur au aux der die das den dem ein eine einen und fur mit von aus
meine meinen im zu um uma os do da dos em com meu meus minha iz na po dlya ot moi moikh moy mn fy ala ly `

// clauseWords start a part of the idea that a name can do without.
const clauseWords = ` when whenever which who so if before after then because while without cuando que si antes despues `

// englishVerbs are those that an idea tends to open with.
const englishVerbs = `add analyse analyze answer apply archive ask assess audit automate back benchmark book build bump
calculate categorise categorize check classify clean collect combine commit compare compile compose compress compute
configure convert copy count create cut debug define delete deploy describe design detect diagnose document download
draft draw edit enforce estimate evaluate explain export extract fetch file fill filter find fix flag follow format
gather generate get give grade group guide handle help identify implement import improve inspect install investigate keep
label lint list load look maintain make manage measure merge migrate mention monitor move onboard open optimise optimize
organise organize parse plan polish post prepare print process produce profile proofread provide publish pull push query
read rebase reconcile record refactor release remind remove rename render replace reply report research resize resolve restore
review rewrite roll rotate run save say scaffold scan schedule scrape search send set ship show simplify sort split
start suggest summarise summarize sync tag take teach tell test tidy track transcribe transform translate triage
troubleshoot turn update upgrade upload use validate verify visualise visualize want watch work write`

// spanishVerbs are in the infinitive. For all of them the third person is that, less its r.
//
//nolint:misspell // Spanish
const spanishVerbs = `actualizar analizar automatizar buscar calcular clasificar comparar conciliar configurar crear
depurar documentar elaborar explicar exportar extraer generar gestionar importar leer limpiar migrar ordenar organizar
planificar preparar procesar publicar redactar responder revisar validar verificar`

// spanishIrregular pairs other infinitives with their third person.
const spanishIrregular = `comprobar=comprueba convertir=convierte corregir=corrige desplegar=despliega enviar=envía
escribir=escribe hacer=hace probar=prueba resumir=resume traducir=traduce`

// The commonest words that tell Spanish from English and from its neighbours.
const (
	spanishSigns = `el los las una del y para mis mi con cuando por de la un en que al`
	otherSigns   = `the and my for with of to from when that le les des et pour une avec uma os com em do da il di per und die`
)

// letterSpellings gives each letter that has no accent to drop, followed by its spelling.
const letterSpellings = `ßss æae œoe øo łl đd ðd þth ıi
аa бb вv гg дd еe ёe жzh зz иi йy кk лl мm нn оo пp рr сs тt уu фf хkh цts чch шsh щshch ъ ыy ь эe юyu яya іi їyi єye ґg
αa βv γg δd εe ζz ηi θth ιi κk λl μm νn ξx οo πp ρr σs ςs τt υy φf χch ψps ωo
اa ء بb تt ثth جj حh خkh دd ذdh رr زz سs شsh صs ضd طt ظz عa غgh فf قq كk لl مm نn هh وw يy ىa ةa پp چch ژzh کk گg یy`

// chineseWords translates the words that tasks are most often described with.
const chineseWords = `生成=generate 创建=create 编写=write 撰写=write 写=write 审查=review 审核=review 评审=review 检查=check
测试=test 部署=deploy 发布=release 翻译=translate 总结=summarize 汇总=summarize 摘要=summary 分析=analyze 整理=organize
转换=convert 提取=extract 导出=export 导入=import 修复=fix 调试=debug 排查=troubleshoot 重构=refactor 优化=optimize
格式化=format 清理=clean 清洗=clean 备份=backup 迁移=migrate 搜索=search 查询=query 合并=merge 比较=compare 对账=reconcile
统计=statistics 监控=monitor 更新=update 升级=upgrade 润色=polish 校对=proofread 回复=reply 分类=classify 压缩=compress
代码=code 提交=commit 分支=branch 日志=log 错误=error 接口=api 数据库=database 数据=data 文档=docs 文件=file 表格=table
报告=report 报表=report 周报=weekly-report 日报=daily-report 月报=monthly-report 每月=monthly 月度=monthly 每周=weekly 每日=daily
预算=budget 银行=bank 账单=bill 发票=invoice 报销=expense 支出=spending 财务=finance 销售=sales 订单=order 库存=inventory
合同=contract 客户=customer 会议=meeting 纪要=minutes 记录=notes 笔记=notes 邮件=email 简历=resume 论文=paper 文章=article
博客=blog 图片=image 图表=chart 视频=video 音频=audio 幻灯片=slides 网页=web 网站=website 前端=frontend 后端=backend
组件=component 需求=requirements 产品=product 计划=plan 任务=task 说明=notes 规范=conventions 安全=security 性能=performance
依赖=dependencies 配置=config 服务器=server 版本=version 变更=change 英文=english 英语=english 中文=chinese 单元=unit`
